import { MODIFIER } from '../lib/keys'
import { count } from '../lib/plural'

/** Makes its formatter at the first use: a page's first one takes long enough to hold up DSH's start. */
function dateFormat(locale: string, options: Intl.DateTimeFormatOptions): (date: Date) => string {
  let formatter: Intl.DateTimeFormat | undefined
  return (date) => (formatter ??= new Intl.DateTimeFormat(locale, options)).format(date)
}

function clock(locale: string): (time: number) => string {
  const hours = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const
  const today = dateFormat(locale, hours)
  const thisYear = dateFormat(locale, { month: 'short', day: 'numeric', ...hours })
  const earlier = dateFormat(locale, { dateStyle: 'medium' })
  return (time) => {
    const [then, now] = [new Date(time), new Date()]
    if (then.toDateString() === now.toDateString()) return today(then)
    return (then.getFullYear() === now.getFullYear() ? thisYear : earlier)(then)
  }
}

const SHORTCUT = `${MODIFIER}+Shift+O`

const en = {
  title: 'Session outline',
  pin: `Pin the outline (${SHORTCUT})`,
  unpin: `Unpin the outline (${SHORTCUT})`,
  search: 'Search prompts',
  prompts: 'Prompts',
  total: (total: number) => count(total, 'prompt'),
  matches: (found: number, total: number) => `${found.toLocaleString('en')} of ${total.toLocaleString('en')}`,
  noMatch: 'No prompt matches.',
  empty: 'No prompts yet.',
  turn: (turn: number) => `Turn ${turn}`,
  time: clock('en'),
  steer: 'steer',
  files: (files: number) => count(files, 'file'),
  loading: 'Loading earlier history…',
  notFound: (turn: number) => `DSH could not show turn ${turn}.`,
  outlineHint: `List and search your prompts beside the conversation (${SHORTCUT})`,
  gitTitle: 'Publish turns to git',
  gitHint: 'In this workspace, save each turn as a commit under refs/dsh-rollback/. Branches and the index never change.',
  gitNeedsSession: 'Open a session to change this for its workspace.',
}

const zh: typeof en = {
  title: '会话大纲',
  pin: `固定大纲（${SHORTCUT}）`,
  unpin: `取消固定大纲（${SHORTCUT}）`,
  search: '搜索提问',
  prompts: '提问',
  total: (total) => `${total} 条提问`,
  matches: (found, total) => `${found} / ${total} 条`,
  noMatch: '没有匹配的提问。',
  empty: '还没有提问。',
  turn: (turn) => `第 ${turn} 轮`,
  time: clock('zh'),
  steer: '插话',
  files: (files) => `${files} 个文件`,
  loading: '正在加载更早的记录…',
  notFound: (turn) => `DSH 未能显示第 ${turn} 轮。`,
  outlineHint: `在对话旁列出并搜索你的提问（${SHORTCUT}）`,
  gitTitle: '将每轮发布到 git',
  gitHint: '在此工作区中，把每一轮保存为 refs/dsh-rollback/ 下的提交。分支和暂存区不会改变。',
  gitNeedsSession: '打开一个会话后，即可为其工作区更改此项。',
}

export const messages = { en, zh }
