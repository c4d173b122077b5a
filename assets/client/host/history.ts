import { waitFor } from '../lib/wait'
import { promptRow, ROW } from './dom'
import { holdReadingPosition } from './scroll'
import { service, type Session } from './services'
import { currentSession } from './sessions'

const PAGE_TIMEOUT_MS = 30_000
const RENDER_TIMEOUT_MS = 1000
/** DSH reports a page that failed only by not growing. */
const MAX_FRUITLESS_PAGES = 3
/** DSH lays out all loaded rows for each page, so with pages of one size a far jump takes quadratic time. */
const PAGE_GROWTH = 1.5
/** A page holds every streamed chunk of its messages, and DSH sends it as one string. */
const MAX_PAGE_SCALE = 16

const rowCount = () => document.querySelectorAll(ROW).length

/** Loads a page `scale` times as long as DSH's own, or a usual one where DSH fetches it in another way. */
function loadOlder(session: Session, scale: number): Promise<void> {
  const { history } = session
  if (typeof history !== 'function') return session.loadOlder()
  session.history = (page) => history.call(session, { ...page, maxMessages: Math.round(page.maxMessages * scale) })
  try {
    return session.loadOlder()
  } finally {
    session.history = history
  }
}

/** Pages back through the session on show until that prompt has a row. Undefined if it never gets one. */
export async function loadPromptRow(promptId: string, signal?: AbortSignal): Promise<HTMLElement | undefined> {
  const sessionId = currentSession.get()
  const session = sessionId === undefined ? undefined : service('sessions').binding(sessionId)?.session
  const isWanted = () => !signal?.aborted && currentSession.get() === sessionId
  let fruitless = 0
  let scale = 1
  const release = holdReadingPosition()
  try {
    while (isWanted() && !promptRow(promptId) && session?.getSnapshot().hasMore && fruitless < MAX_FRUITLESS_PAGES) {
      const before = rowCount()
      await loadOlder(session, scale)
      await waitFor(() => !session.getSnapshot().loadingOlder, PAGE_TIMEOUT_MS)
      fruitless = (await waitFor(() => rowCount() > before, RENDER_TIMEOUT_MS)) ? 0 : fruitless + 1
      scale = fruitless > 0 ? 1 : Math.min(scale * PAGE_GROWTH, MAX_PAGE_SCALE)
    }
  } finally {
    release()
  }
  if (!isWanted()) return undefined
  return (await waitFor(() => promptRow(promptId), RENDER_TIMEOUT_MS)) ?? undefined
}
