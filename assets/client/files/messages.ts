import { count } from '../lib/plural'

const en = {
  /** What a turn did. */
  did: { modify: 'Modified', restore: 'Modified', create: 'Added', delete: 'Deleted' },
  /** What a rewind will do. */
  will: { modify: 'Restore', restore: 'Restore', create: 'Re-create', delete: 'Delete' },
  origin: { both: 'Also changed elsewhere', outside: 'Not from these turns' },
  originHint: {
    both: 'May also hold work from elsewhere: by hand, in another session, or moved in. Restoring it replaces that.',
    outside: 'Changed only between turns, or only moved here by them. It is left alone unless you tick it.',
  },
  summary: { binary: 'binary', large: 'too large to compare', folder: 'folder', symlink: 'link', mode: 'permissions' },
  tick: (path: string) => `Restore ${path}`,
  tickAll: 'Tick all listed files',
  filter: 'Filter by path',
  noMatch: 'No path matches.',
  showMore: (hidden: number) => `Show more (${count(hidden, 'file')} left)`,
  changesOf: (turn: number) => `What turn ${turn} changed`,
  noChanges: 'This turn changed no files.',
  close: 'Close',
  loading: 'Loading…',
  noLines: 'No lines to show.',
  truncated: 'The rest of this diff is not shown.',
}

const zh: typeof en = {
  did: { modify: '修改', restore: '修改', create: '新增', delete: '删除' },
  will: { modify: '还原', restore: '还原', create: '重建', delete: '删除' },
  origin: { both: '别处也改过', outside: '非这些轮次所改' },
  originHint: {
    both: '可能还包含别处的内容（手动修改、其他会话或从别处移入），恢复将覆盖这些内容。',
    outside: '仅在轮次之间被修改，或只是被这些轮次移到此处。除非勾选，否则保持不变。',
  },
  summary: { binary: '二进制', large: '过大，无法比较', folder: '文件夹', symlink: '链接', mode: '权限' },
  tick: (path) => `恢复 ${path}`,
  tickAll: '勾选列出的所有文件',
  filter: '按路径筛选',
  noMatch: '没有匹配的路径。',
  showMore: (hidden) => `显示更多（还有 ${hidden} 个文件）`,
  changesOf: (turn) => `第 ${turn} 轮的改动`,
  noChanges: '本轮没有改动文件。',
  close: '关闭',
  loading: '加载中…',
  noLines: '没有可显示的行。',
  truncated: '其余差异未显示。',
}

export const messages = { en, zh }
