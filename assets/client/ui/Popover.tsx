import { useEffect, useLayoutEffect, useRef, type KeyboardEvent as ReactKeyboardEvent, type ReactNode } from 'react'
import { createPortal } from 'react-dom'
import { isComposing } from '../lib/keys'
import { place } from './popover-place'

/** The popover is at the end of the page, far from its anchor, so Tab goes round in it. */
function wrapFocus(event: ReactKeyboardEvent<HTMLElement>): void {
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('button:enabled, input:enabled, summary')]
  if (event.shiftKey) stops.reverse()
  if (event.target !== stops.at(-1) && event.target !== event.currentTarget) return
  event.preventDefault()
  stops[0]?.focus()
}

interface Props {
  anchor: HTMLElement
  title: string
  /** Whether it holds a long list. */
  tall: boolean
  /** Called on a second Enter, which arrives here as the popover takes the focus from its anchor. */
  onConfirm: () => void
  /** Called on Esc, and on a click anywhere but here and the anchor. */
  onDismiss: () => void
  children: ReactNode
}

export function Popover({ anchor, title, tall, onConfirm, onDismiss, children }: Props) {
  const ref = useRef<HTMLDivElement>(null)

  useLayoutEffect(() => {
    const popover = ref.current
    if (!popover) return
    let rect = anchor.getBoundingClientRect()
    const follow = () => {
      if (anchor.isConnected) rect = anchor.getBoundingClientRect()
      place(popover, rect, tall)
    }
    follow()
    const listening = new AbortController()
    addEventListener('scroll', follow, { capture: true, passive: true, signal: listening.signal })
    addEventListener('resize', follow, { signal: listening.signal })
    return () => listening.abort()
  }, [anchor, tall])

  useLayoutEffect(() => {
    const popover = ref.current
    popover?.focus({ preventScroll: true })
    return () => {
      if (popover?.contains(document.activeElement)) anchor.focus({ preventScroll: true })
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

  const onKeyInside = (event: ReactKeyboardEvent<HTMLElement>) => {
    if (event.key === 'Tab') wrapFocus(event)
    else if (event.key === 'Enter' && event.target === event.currentTarget && !event.repeat) onConfirm()
  }

  return createPortal(
    <div ref={ref} className="dsh-rb-panel" role="dialog" aria-label={title} tabIndex={-1} onKeyDown={onKeyInside}>
      <h2>{title}</h2>
      {children}
    </div>,
    document.body,
  )
}
