// Where the conversation is on the screen, and which part of it is being read.
import { Store } from '../lib/store'
import { chatFlow, composerSeat, conversationScroller, HUMAN_ROW, ownRail, promptIdOf, ROW, SCROLLER } from './dom'
import { holdReadingPosition, lastRowAtTop } from './scroll'

/** In viewport coordinates. `right` is inside the scroll bar. */
export interface Column {
  left: number
  right: number
  top: number
  bottom: number
  composerTop: number
  /** The left side of DSH's own rail, while it shows one. */
  ownRailLeft?: number
}

/** The top of the viewport is in this prompt's turn or, with `before`, in an earlier one that is partly loaded. */
export interface Reading {
  promptId: string
  before: boolean
}

/** Undefined while no chat is on show, as in the Trajectory view. */
export const column = new Store<Column | undefined>(undefined)
export const reading = new Store<Reading | undefined>(undefined)

function setIfChanged<T>(store: Store<T>, value: T): void {
  if (JSON.stringify(value) !== JSON.stringify(store.get())) store.set(value)
}

function measure(scroller: HTMLElement, composer: HTMLElement | null): Column {
  const { left, top, bottom } = scroller.getBoundingClientRect()
  const rail = ownRail(scroller)?.getBoundingClientRect()
  return {
    left,
    right: left + scroller.clientWidth,
    top,
    bottom,
    composerTop: bottom - (composer?.offsetHeight ?? 0),
    ownRailLeft: rail?.width ? rail.left : undefined,
  }
}

/**
 * Keeps `column` and `reading` current. It runs in every frame of a streaming
 * answer, so it searches no rows, and measures only just after a layout.
 */
export function watchColumn(): () => void {
  let scroller: HTMLElement | null = null
  let flow: HTMLElement | null = null
  let composer: HTMLElement | null = null
  let promptRows: HTMLElement[] | undefined

  function read(): void {
    promptRows ??= [...(flow?.querySelectorAll<HTMLElement>(HUMAN_ROW) ?? [])]
    const atTop = scroller && lastRowAtTop(promptRows, scroller)
    const row = atTop ?? promptRows[0]
    setIfChanged(reading, row && { promptId: promptIdOf(row), before: !atTop })
  }

  function update(): void {
    setIfChanged(column, scroller && flow ? measure(scroller, composer) : undefined)
    read()
  }

  const sizes = new ResizeObserver(update)

  function attach(): void {
    const next = chatFlow()
    if (next === flow) return
    detach()
    flow = next
    scroller = conversationScroller()
    composer = composerSeat()
    promptRows = undefined
    scroller?.addEventListener('scroll', read, { passive: true })
    for (const element of [scroller, flow, composer]) if (element) sizes.observe(element)
    if (!flow) update()
  }

  function detach(): void {
    sizes.disconnect()
    scroller?.removeEventListener('scroll', read)
  }

  // A streaming answer changes only the inside of its row.
  const changesRows = ({ target }: MutationRecord) => target instanceof Element && flow?.contains(target) && !target.closest(ROW)
  const mutations = new MutationObserver((records) => {
    if (!flow?.isConnected) attach()
    else if (records.some(changesRows)) promptRows = undefined
  })
  mutations.observe(document.body, { childList: true, subtree: true })
  attach()
  return () => {
    mutations.disconnect()
    detach()
    column.set(undefined)
  }
}

/** Moves the conversation and its composer out of the column's right edge, until the returned function is called. */
export function reserveRightEdge(width: number): () => void {
  // A rule, because DSH may replace the scroller meanwhile.
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(`${SCROLLER} { padding-right: ${width}px }`)
  const adopt = (sheets: CSSStyleSheet[]) => {
    const release = holdReadingPosition()
    document.adoptedStyleSheets = sheets
    release()
  }
  adopt([...document.adoptedStyleSheets, sheet])
  return () => adopt(document.adoptedStyleSheets.filter((other) => other !== sheet))
}
