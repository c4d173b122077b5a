const GAP = 6
const MARGIN = 12
/** With this much room below its anchor, a popover opens downwards even if there is more above. */
const AMPLE_HEIGHT = 460

type Position = Partial<Record<'left' | 'top' | 'bottom' | 'maxHeight' | 'translate', string>>

function aboveOrBelow(anchor: DOMRect, width: number): Position {
  const below = innerHeight - anchor.bottom - GAP - MARGIN
  const above = anchor.top - GAP - MARGIN
  const downwards = below >= Math.min(above, AMPLE_HEIGHT)
  const left = anchor.left + width > innerWidth - MARGIN ? anchor.right + GAP - width : anchor.left - GAP
  return {
    left: `${Math.max(MARGIN, left)}px`,
    top: downwards ? `${Math.max(MARGIN, anchor.bottom + GAP)}px` : '',
    bottom: downwards ? '' : `${Math.max(MARGIN, innerHeight - anchor.top + GAP)}px`,
    maxHeight: `${Math.min(downwards ? below : above, innerHeight - 2 * MARGIN)}px`,
  }
}

/** With the window's whole height to grow in. Undefined if neither side is wide enough. */
function beside(anchor: DOMRect, width: number): Position | undefined {
  const left = [anchor.right + GAP, anchor.left - GAP - width].find((x) => x >= MARGIN && x + width <= innerWidth - MARGIN)
  if (left === undefined) return undefined
  return {
    left: `${left}px`,
    top: '0',
    maxHeight: `${innerHeight - 2 * MARGIN}px`,
    // Here a percentage is of the popover's own height, so it stays in the window as it grows.
    translate: `0 clamp(${MARGIN}px, ${anchor.top}px - 50%, ${innerHeight - MARGIN}px - 100%)`,
  }
}

/** Never covers the anchor, which takes the second click. */
export function place(popover: HTMLElement, anchor: DOMRect, tall: boolean): void {
  const width = popover.offsetWidth
  const position = (tall ? beside(anchor, width) : undefined) ?? aboveOrBelow(anchor, width)
  Object.assign(popover.style, { bottom: '', translate: '' }, position)
}
