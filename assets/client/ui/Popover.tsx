import { useEffect, useLayoutEffect, useRef, type ReactNode } from 'react'
import { createPortal } from 'react-dom'
import { isComposing } from '../lib/keys'

const GAP = 6
const MARGIN = 12
/** With this much room below its anchor, a popover opens downwards even if there is more above. */
const AMPLE_HEIGHT = 460

/** Never covers the anchor, which takes the second click. */
function place(popover: HTMLElement, anchor: DOMRect): void {
  const below = innerHeight - anchor.bottom - GAP - MARGIN
  const above = anchor.top - GAP - MARGIN
  const downwards = below >= Math.min(above, AMPLE_HEIGHT)
  const width = popover.offsetWidth
  const left = anchor.left + width > innerWidth - MARGIN ? anchor.right + GAP - width : anchor.left - GAP
  Object.assign(popover.style, {
    left: `${Math.max(MARGIN, left)}px`,
    top: downwards ? `${Math.max(MARGIN, anchor.bottom + GAP)}px` : '',
    bottom: downwards ? '' : `${Math.max(MARGIN, innerHeight - anchor.top + GAP)}px`,
    maxHeight: `${Math.min(downwards ? below : above, innerHeight - 2 * MARGIN)}px`,
  })
}

interface Props {
  anchor: HTMLElement
  title: string
  /** Called on Esc, and on a click anywhere but here and the anchor. */
  onDismiss: () => void
  children: ReactNode
}

export function Popover({ anchor, title, onDismiss, children }: Props) {
  const ref = useRef<HTMLDivElement>(null)

  useLayoutEffect(() => {
    const popover = ref.current
    if (!popover) return
    let rect = anchor.getBoundingClientRect()
    const follow = () => {
      if (anchor.isConnected) rect = anchor.getBoundingClientRect()
      place(popover, rect)
    }
    follow()
    popover.focus({ preventScroll: true })
    const listening = new AbortController()
    addEventListener('scroll', follow, { capture: true, passive: true, signal: listening.signal })
    addEventListener('resize', follow, { signal: listening.signal })
    return () => {
      listening.abort()
      if (popover.contains(document.activeElement)) anchor.focus({ preventScroll: true })
    }
  }, [anchor])

  useEffect(() => {
    const onPointerDown = (event: PointerEvent) => {
      if (!event.composedPath().some((target) => target === anchor || target === ref.current)) onDismiss()
    }
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.key !== 'Escape' || isComposing(event)) return
      // Esc closes only the topmost thing.
      event.stopPropagation()
      onDismiss()
    }
    const listening = new AbortController()
    addEventListener('pointerdown', onPointerDown, { capture: true, signal: listening.signal })
    addEventListener('keydown', onKeyDown, { capture: true, signal: listening.signal })
    return () => listening.abort()
  }, [anchor, onDismiss])

  return createPortal(
    <div ref={ref} className="dsh-rb-panel" role="dialog" aria-label={title} tabIndex={-1}>
      <h2>{title}</h2>
      {children}
    </div>,
    document.body,
  )
}
