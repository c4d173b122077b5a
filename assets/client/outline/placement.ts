import type { Column } from '../host/column'

const STRIP_WIDTH = 26
const CARD_WIDTH = 296
const GAP = 8

/** The card narrows to fit beside an open side panel. Steps, so that a sliding panel reflows the text only once. */
const DOCKS = [
  { card: CARD_WIDTH, conversation: 480 },
  { card: 224, conversation: 380 },
]

/** How much of the column a pinned rail takes for itself. Where it has no room, 0: it floats over the conversation. */
export function dockWidth({ left, right }: Column): number {
  const dock = DOCKS.find(({ card, conversation }) => STRIP_WIDTH + card + conversation <= right - left)
  return dock ? STRIP_WIDTH + dock.card : 0
}

/** The rail's box: inside the column, and clear of the composer and of DSH's own rail. */
export function placeRail(column: Column, dock: number) {
  // Docking moves DSH's rail and the composer aside, along with the conversation.
  const right = dock ? column.right : (column.ownRailLeft ?? column.right)
  const top = column.top + GAP
  return {
    top,
    left: right - STRIP_WIDTH,
    width: STRIP_WIDTH,
    height: Math.max(0, (dock ? column.bottom : column.composerTop) - GAP - top),
    cardWidth: dock ? dock - STRIP_WIDTH : Math.min(CARD_WIDTH, right - STRIP_WIDTH - GAP - column.left),
  }
}
