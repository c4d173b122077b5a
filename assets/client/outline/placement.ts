import type { Column } from '../host/column'

const STRIP_WIDTH = 26
const CARD_WIDTH = 296
const GAP = 8
/** The least that a pinned outline leaves the conversation. In a narrower column it floats over it. */
const READABLE_WIDTH = 480

export const DOCKED_WIDTH = CARD_WIDTH + STRIP_WIDTH

export function hasRoomToDock({ left, right }: Column): boolean {
  return right - left >= DOCKED_WIDTH + READABLE_WIDTH
}

/** The rail's box: inside the column, and clear of the composer and of DSH's own rail. */
export function placeRail(column: Column, docked: boolean) {
  // Docking moves DSH's rail aside, along with the conversation.
  const right = docked ? column.right : (column.ownRailLeft ?? column.right)
  const top = column.top + GAP
  return {
    top,
    left: right - STRIP_WIDTH,
    width: STRIP_WIDTH,
    height: Math.max(0, (docked ? column.bottom : column.composerTop) - GAP - top),
    cardWidth: Math.min(CARD_WIDTH, right - STRIP_WIDTH - GAP - column.left),
  }
}
