import type { OperationKind } from '../api/types'
import { count } from '../lib/plural'

const en = {
  title: {
    withdraw: (turn: number) => `Withdraw turn ${turn}?`,
    rollback: (turn: number) => `Roll back to turn ${turn}?`,
    switch: (position: number) => `Switch to version ${position}?`,
    undo: 'Undo the last rewind?',
  },
  confirm: { edit: 'Save and resend', rollback: 'Roll back', withdraw: 'Withdraw', switch: 'Switch', undo: 'Undo' },
  confirmFiles: 'Restore files',
  confirmConversation: (verb: string) => `${verb} conversation only`,
  cancel: 'Cancel',
  retry: 'Try again',
  keepSource: 'Keep the original in the sidebar',

  conversation: 'Conversation',
  turnsGo: (n: number) => `${count(n, 'turn')} will go`,
  turnsReturn: 'Goes back to how it was',
  turnsSwap: (n: number) => `${count(n, 'turn')} will give way to the other version`,
  turnsStay: 'Stays as it is',
  editDrops: (later: number) => (later === 0 ? 'This turn is answered anew' : `This turn is answered anew, and ${count(later, 'later turn')} will go`),
  more: (n: number) => `and ${n} more`,
  noPrompt: '(no text)',

  files: 'Files',
  comparing: 'Comparing…',
  filesUnchanged: 'Nothing to restore',
  filesRestored: (n: number) => `${count(n, 'file')} will be restored`,
  someFilesRestored: (n: number, total: number) => `${n.toLocaleString('en')} of ${count(total, 'file')} will be restored`,
  filesStay: (n: number) => `These turns changed ${count(n, 'file')}. Tick to restore ${n === 1 ? 'it' : 'them'} too`,
  filesDiffer: (n: number) => `That version differs in ${count(n, 'file')}. Tick to restore ${n === 1 ? 'it' : 'them'} too`,
  filesUntouched: 'Stay as they are',
  overwrites: (n: number) => `This replaces other work in ${count(n, 'file')}, done by hand or in another session.`,
  late: 'The checkpoint was taken late, so it may already hold some of these changes.',
  headMoved: "Git's HEAD has moved since. It stays where it is, so restored files may show as uncommitted changes.",
  skipped: (n: number) => `${count(n, 'path')} out of scope, left alone`,
  skippedBecause: {
    ignored: 'ignored',
    'too-large': 'too large',
    'too-many': 'too many files',
    special: 'special file',
    unreadable: 'unreadable',
  },

  editLabel: 'Edit the prompt',
  editHint: (modifier: string) => `${modifier}+Enter to send, Esc to cancel`,
  keepsImages: (n: number) => `${count(n, 'image')} will be sent again`,

  previousVersion: 'Previous version',
  nextVersion: 'Next version',
  versionOf: (position: number, total: number) => `Version ${position} of ${total}`,
  laterVersions: 'Later turns are kept in another version',

  done: {
    edit: 'Prompt edited',
    rollback: 'Rolled back',
    withdraw: 'Withdrawn',
    switch: 'Version switched',
    undo: 'Undone',
  } satisfies Record<OperationKind, string>,
  doneFiles: (n: number) => `${count(n, 'file')} restored`,
  undo: 'Undo',
  redo: 'Redo',
  undoLast: 'Undo the last rewind',
}

const zh: typeof en = {
  title: {
    withdraw: (turn) => `撤回第 ${turn} 轮？`,
    rollback: (turn) => `回退到第 ${turn} 轮？`,
    switch: (position) => `切换到版本 ${position}？`,
    undo: '撤销上一次回退操作？',
  },
  confirm: { edit: '保存并重新发送', rollback: '回退', withdraw: '撤回', switch: '切换', undo: '撤销' },
  confirmFiles: '恢复文件',
  confirmConversation: (verb) => `仅${verb}对话`,
  cancel: '取消',
  retry: '重试',
  keepSource: '在侧边栏保留原会话',

  conversation: '对话',
  turnsGo: (n) => `将移除 ${n} 轮`,
  turnsReturn: '将回到之前的状态',
  turnsSwap: (n) => `${n} 轮将换成另一个版本`,
  turnsStay: '保持不变',
  editDrops: (later) => (later === 0 ? '本轮将重新回答' : `本轮将重新回答，之后的 ${later} 轮将被移除`),
  more: (n) => `还有 ${n} 项`,
  noPrompt: '（无文字）',

  files: '文件',
  comparing: '正在比较…',
  filesUnchanged: '没有需要恢复的文件',
  filesRestored: (n) => `将恢复 ${n} 个文件`,
  someFilesRestored: (n, total) => `将恢复 ${total} 个文件中的 ${n} 个`,
  filesStay: (n) => `这些轮次改动了 ${n} 个文件，勾选可一并恢复`,
  filesDiffer: (n) => `该版本有 ${n} 个文件不同，勾选可一并恢复`,
  filesUntouched: '保持不变',
  overwrites: (n) => `这将覆盖 ${n} 个文件中手动或其他会话所做的修改。`,
  late: '检查点保存得较晚，其中可能已包含部分改动。',
  headMoved: 'Git 的 HEAD 此后已移动。它将保持不变，因此恢复的文件可能显示为未提交的改动。',
  skipped: (n) => `${n} 个路径不在范围内，保持不变`,
  skippedBecause: { ignored: '已忽略', 'too-large': '过大', 'too-many': '文件过多', special: '特殊文件', unreadable: '无法读取' },

  editLabel: '编辑消息',
  editHint: (modifier) => `${modifier}+Enter 发送，Esc 取消`,
  keepsImages: (n) => `${n} 张图片将一并重新发送`,

  previousVersion: '上一个版本',
  nextVersion: '下一个版本',
  versionOf: (position, total) => `第 ${position} 个版本，共 ${total} 个`,
  laterVersions: '之后的轮次保留在另一个版本中',

  done: { edit: '已编辑消息', rollback: '已回退', withdraw: '已撤回', switch: '已切换版本', undo: '已撤销' },
  doneFiles: (n) => `已恢复 ${n} 个文件`,
  undo: '撤销',
  redo: '重做',
  undoLast: '撤销上一次回退操作',
}

export const messages = { en, zh }
