// Moving the conversation, and keeping it still.
import { chatFlow, conversationScroller, ROW } from './dom'

/** The space left above a row that is brought to the top. */
const TOP_MARGIN = 16
/** A row this close to the top counts as being there. */
const TOP_BAND = 2 * TOP_MARGIN
/** DSH follows the foot of the conversation while it is this near. */
const FOLLOW_DISTANCE = 25

const offsetOf = (row: HTMLElement, scroller: HTMLElement) => row.getBoundingClientRect().top - scroller.getBoundingClientRect().top

/** The last of these rows that starts at or above the top of the viewport. */
export function lastRowAtTop(rows: HTMLElement[], scroller: HTMLElement): HTMLElement | undefined {
  let [low, high] = [0, rows.length]
  while (low < high) {
    const middle = (low + high) >> 1
    const row = rows[middle]
    if (row && offsetOf(row, scroller) <= TOP_BAND) low = middle + 1
    else high = middle
  }
  return rows[low - 1]
}

function place(row: HTMLElement, scroller: HTMLElement, offset: number): void {
  const distance = offsetOf(row, scroller) - offset
  if (Math.abs(distance) < 1) return
  const before = scroller.scrollTop
  scroller.scrollTop += distance
  // Until DSH hears of the move, a streaming answer would pull the view back to the foot.
  if (scroller.scrollTop !== before) scroller.dispatchEvent(new Event('scroll'))
}

export function scrollToTop(row: HTMLElement): void {
  const scroller = conversationScroller()
  if (scroller) place(row, scroller, TOP_MARGIN)
}

/**
 * Keeps what is being read in its place until the returned function is called,
 * while the reader stays free to scroll. DSH does so only for its own button,
 * Chromium not at the very top, and Safari never.
 */
export function holdReadingPosition(): () => void {
  const scroller = conversationScroller()
  const flow = chatFlow()
  if (!scroller || !flow) return () => undefined

  const note = () => {
    const rows = [...flow.querySelectorAll<HTMLElement>(`${ROW}:not(:empty, [hidden], ${ROW} *)`)]
    const row = lastRowAtTop(rows, scroller) ?? rows[0]
    const following = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight <= FOLLOW_DISTANCE
    return { first: flow.querySelector(ROW), row, offset: row ? offsetOf(row, scroller) : 0, following }
  }
  let held = note()
  const restore = () => {
    if (held.row?.isConnected && !held.following) place(held.row, scroller, held.offset)
  }
  const keep = () => {
    if (flow.querySelector(ROW) !== held.first) restore()
    held = note()
  }
  const sizes = new ResizeObserver(keep)
  sizes.observe(flow)
  scroller.addEventListener('scroll', keep, { passive: true })
  return () => {
    sizes.disconnect()
    scroller.removeEventListener('scroll', keep)
    restore()
  }
}
