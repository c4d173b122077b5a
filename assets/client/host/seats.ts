// DSH has no slot under a prompt, and none under an answer that was stopped.
// So we add an empty element to each row of icons, and render into that.
import { Store } from '../lib/store'
import { composerSeat, conversationScroller, isInSidePanel, PROMPT_ROW, promptIdOf, TURN_TAIL } from './dom'

/** A place for buttons, beside DSH's own. */
export type Seat = { key: number; row: HTMLElement; element: HTMLElement } & (
  | { kind: 'prompt'; promptId: string }
  | { kind: 'answer'; turn: number }
)

const ROWS = `${PROMPT_ROW}, ${TURN_TAIL}`

export const seats = new Store<Seat[]>([])

/** The element after which our buttons go: Copy, or the other plugins' buttons between Copy and Branch. */
function neighbourIn(row: HTMLElement): Element | null | undefined {
  if (row.matches(PROMPT_ROW)) {
    // Images and links above the bubble are buttons too.
    return [...row.querySelectorAll('button')].findLast((button) => !button.closest('.dsh-rb-seat, .dsh-rb-cover'))
  }
  const icons = row.lastElementChild
  return icons?.querySelector(':scope > [data-slot$=".assistant-actions"]') ?? icons?.querySelector(':scope > button')
}

let nextKey = 0

function addSeat(row: HTMLElement): Seat | undefined {
  const neighbour = neighbourIn(row)
  // Its turn numbers are another session's.
  if (!neighbour || isInSidePanel(row)) return undefined
  const element = Object.assign(document.createElement('span'), { className: 'dsh-rb-seat' })
  neighbour.after(element)
  const place = { key: nextKey++, row, element }
  return row.matches(PROMPT_ROW)
    ? { ...place, kind: 'prompt', promptId: promptIdOf(row) }
    : { ...place, kind: 'answer', turn: Number(row.dataset.turnTail) }
}

/**
 * Keeps `seats` in step with the rows. A row gets its seat when it first comes
 * near the view, as every button is drawn again when a turn starts or ends.
 */
export function watchSeats(): () => void {
  let nearness: IntersectionObserver | undefined

  function seatNearRows(entries: IntersectionObserverEntry[]): void {
    const rows = new Set(entries.filter(({ isIntersecting }) => isIntersecting).map(({ target }) => target as HTMLElement))
    for (const row of rows) nearness?.unobserve(row)
    if (rows.size > 0) seats.set([...seats.get(), ...[...rows].flatMap((row) => addSeat(row) ?? [])])
  }

  function scan(): void {
    const kept = seats.get().filter(({ element }) => element.isConnected)
    if (kept.length < seats.get().length) seats.set(kept)
    const root = conversationScroller()
    if (nearness?.root !== root) {
      nearness?.disconnect()
      nearness = new IntersectionObserver(seatNearRows, { root, rootMargin: '100% 0px' })
    }
    const seated = new Set<Element>(kept.map(({ row }) => row))
    for (const row of document.querySelectorAll(ROWS)) if (!seated.has(row)) nearness.observe(row)
  }

  // A streaming answer changes the page many times a second, and touches no row of ours.
  const holdsRow = (node: Node) => node instanceof Element && (node.matches(ROWS) || node.querySelector(ROWS) !== null)
  const touchesRow = ({ target, addedNodes, removedNodes }: MutationRecord) =>
    (target instanceof Element && target.closest(ROWS) !== null && !target.closest('.dsh-rb-seat, .dsh-rb-cover')) ||
    [...addedNodes, ...removedNodes].some(holdsRow)
  const observer = new MutationObserver((records) => {
    if (records.some(touchesRow)) scan()
  })
  observer.observe(document.body, { childList: true, subtree: true })
  scan()
  return () => {
    observer.disconnect()
    nearness?.disconnect()
    for (const { element } of seats.get()) element.remove()
    seats.set([])
  }
}

/** Shows `cover` in place of the row's own content, until the returned function is called. */
export function coverRow(row: HTMLElement, cover: HTMLElement): () => void {
  cover.className = 'dsh-rb-cover'
  row.append(cover)
  row.toggleAttribute('data-dsh-rb-covered', true)
  // DSH sticks to the foot of the conversation, which would push a growing cover out at the top.
  const observer = new ResizeObserver(() => {
    if (cover.contains(document.activeElement)) scrollClearOfComposer(cover)
  })
  observer.observe(cover)
  return () => {
    observer.disconnect()
    cover.remove()
    row.toggleAttribute('data-dsh-rb-covered', false)
  }
}

export function scrollClearOfComposer(element: HTMLElement): void {
  element.style.scrollMarginBlock = `16px ${(composerSeat()?.offsetHeight ?? 0) + 16}px`
  element.scrollIntoView({ block: 'nearest' })
}
