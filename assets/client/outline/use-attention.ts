import { useEffect, useRef, useState, type FocusEvent } from 'react'
import { useSelection } from '../lib/store'
import { armedAnchor } from '../session/turn-actions'

/** A pointer that only crosses the strip, on its way to the scroll bar, opens nothing. */
const OPEN_DELAY_MS = 120
const CLOSE_DELAY_MS = 250

/** Whether the user is busy with the rail: pointing at it, working its keys, or answering a panel that it opened. */
export function useAttention() {
  const ref = useRef<HTMLElement>(null)
  const [pointerInside, setPointerInside] = useState(false)
  const [attended, setAttended] = useState(false)
  const [focused, setFocused] = useState(false)
  const armed = useSelection(armedAnchor, (anchor) => Boolean(anchor && ref.current?.contains(anchor)))

  const busy = pointerInside || focused || armed
  useEffect(() => {
    const timer = setTimeout(() => setAttended(busy), busy ? OPEN_DELAY_MS : CLOSE_DELAY_MS)
    return () => clearTimeout(timer)
  }, [busy])

  return {
    attended,
    dismiss: () => {
      setAttended(false)
      setPointerInside(false)
      setFocused(false)
    },
    rootProps: {
      ref,
      onPointerEnter: () => setPointerInside(true),
      onPointerLeave: () => setPointerInside(false),
      // A row that was clicked keeps the focus too, but must not hold the rail open.
      onFocus: ({ target }: FocusEvent) => setFocused(target.matches('.dsh-toc-card :focus-visible')),
      onBlur: () => setFocused(false),
    },
  }
}
