import { useMessages } from '../host/locale'
import type { Problem } from './types'

const en = {
  'bad-json': 'The request was malformed.',
  'invalid-args': 'The request was refused.',
  'session-not-found': 'DSH no longer has this session.',
  'agent-running': 'The agent is running. Stop it or wait for it first.',
  'agent-busy': 'A message is queued or on its way in this session, or another rewind is. Send or remove queued messages, then try again.',
  'turn-open': 'The last turn has not ended. Send another message to go on.',
  'subagent-session': "A subagent's session cannot be rewound. Rewind the session that started it.",
  'turn-unavailable': 'That point is not in a completed turn.',
  'nothing-to-remove': 'No turn follows this one.',
  'turn-not-found': 'That turn is no longer in this conversation.',
  'turn-not-completed': 'DSH never closed that turn, or the one before it. Go back one turn further.',
  'undo-not-found': 'This can no longer be undone.',
  'version-not-found': 'That version is no longer available.',
  'already-undone': 'This has already been undone.',
  'no-checkpoint': 'The files cannot be restored: there is no usable checkpoint from then.',
  'needs-confirmation': 'This would replace newer work. Check the list, then confirm.',
  'plan-stale': 'Something changed after the preview, so nothing was done. Check the new list, then confirm again.',
  'workspace-busy': 'The files cannot be restored while an agent is running in this workspace.',
  'restore-failed': 'A file could not be written, so nothing was changed.',
  'settings-conflict': 'The setting was changed elsewhere.',
  'settings-unavailable': 'The settings file cannot be read.',
  'settings-failed': 'The settings file cannot be written.',
  'checkpoint-failed': 'Checkpoints are failing, so the files of new turns cannot be restored.',
  'recovered-completed': 'A rewind was interrupted, and has now been completed.',
  'recovered-reverted': 'A rewind was interrupted, and has been taken back.',
  unavailable: 'DSH is not available.',
  offline: 'dsh-rollback is not answering. Check that it is running.',
  unauthorized: 'You are not signed in to DSH. Open the address that dsh-rollback printed.',
  internal: 'Something went wrong.',
}

const zh: typeof en = {
  'bad-json': '请求格式有误。',
  'invalid-args': '请求被拒绝。',
  'session-not-found': 'DSH 中已没有这个会话。',
  'agent-running': '智能体正在运行，请先停止或等待其完成。',
  'agent-busy': '此会话有排队或发送中的消息，或正在进行另一次回退。请先发送或删除排队的消息，然后重试。',
  'turn-open': '最后一轮尚未结束，再发送一条消息即可继续。',
  'subagent-session': '子智能体的会话无法回退，请在发起它的会话中操作。',
  'turn-unavailable': '该位置不在已完成的轮次中。',
  'nothing-to-remove': '这一轮之后没有其他轮次。',
  'turn-not-found': '该轮次已不在此对话中。',
  'turn-not-completed': 'DSH 没有正常结束该轮次或它的上一轮，请再往前回退一轮。',
  'undo-not-found': '此操作已无法撤销。',
  'version-not-found': '该版本已不可用。',
  'already-undone': '此操作已被撤销。',
  'no-checkpoint': '无法恢复文件：当时没有可用的检查点。',
  'needs-confirmation': '这会覆盖较新的内容，请核对列表后确认。',
  'plan-stale': '预览之后内容有变化，因此未执行任何操作。请核对新列表后再次确认。',
  'workspace-busy': '此工作区中有智能体正在运行，暂时无法恢复文件。',
  'restore-failed': '有文件无法写入，因此未做任何更改。',
  'settings-conflict': '该设置已在别处被修改。',
  'settings-unavailable': '无法读取设置文件。',
  'settings-failed': '无法写入设置文件。',
  'checkpoint-failed': '检查点保存失败，新轮次的文件将无法恢复。',
  'recovered-completed': '有一次回退曾被中断，现已完成。',
  'recovered-reverted': '有一次回退曾被中断，现已复原。',
  unavailable: 'DSH 当前不可用。',
  offline: 'dsh-rollback 没有响应，请确认它正在运行。',
  unauthorized: '尚未登录 DSH，请打开 dsh-rollback 输出的地址。',
  internal: '出错了。',
}

/** For these the proxy's own message names the cause, such as a path. It has no translation. */
const WITH_CAUSE = new Set([
  'invalid-args',
  'restore-failed',
  'settings-unavailable',
  'settings-failed',
  'checkpoint-failed',
  'unavailable',
  'internal',
])

/** How the proxy's message begins where our own sentence has said the same. */
const RESTATEMENT = /^cannot (read|write) the settings: /

/** Puts a problem, or a bare code, into words. Keep the problem in state, not the words: the language can change. */
export function useProblemText(): (problem: Problem | string) => string {
  const texts: Partial<Record<string, string>> = useMessages({ en, zh })
  return (problem) => {
    const { code, message } = typeof problem === 'string' ? { code: problem, message: '' } : problem
    const text = texts[code]
    if (text === undefined) return message || code
    return message && WITH_CAUSE.has(code) ? `${text} (${message.replace(RESTATEMENT, '')})` : text
  }
}
