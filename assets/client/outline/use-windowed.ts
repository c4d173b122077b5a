import { useCallback, useLayoutEffect, useRef, useState } from 'react'

const OVERSCAN = 2

interface Options {
  count: number
  itemHeight: number
  /** The most that the list can be on screen. */
  maxHeight: number
  /** An index to keep in view, except while the user is busy with the list. */
  follow: number
}

/** A scrolling list of equally tall items, of which only those in view are rendered. */
export function useWindowed({ count, itemHeight, maxHeight, follow }: Options) {
  const ref = useRef<HTMLDivElement>(null)
  const [firstInView, setFirstInView] = useState(0)

  const onScroll = useCallback(() => setFirstInView(Math.floor((ref.current?.scrollTop ?? 0) / itemHeight)), [itemHeight])

  const reveal = useCallback(
    (index: number, margin = 0) => {
      const list = ref.current
      if (!list) return
      const top = index * itemHeight
      const slack = (list.clientHeight - itemHeight) * margin
      list.scrollTop = Math.min(Math.max(list.scrollTop, top + itemHeight + slack - list.clientHeight), top - slack)
      onScroll()
    },
    [itemHeight, onScroll],
  )

  useLayoutEffect(() => {
    if (follow >= 0 && !ref.current?.matches(':hover, :has(:focus-visible, [aria-expanded="true"])')) reveal(follow, 1 / 4)
  }, [follow, maxHeight, reveal])

  const inView = Math.ceil(maxHeight / itemHeight) + 1
  const start = Math.max(0, Math.min(firstInView, count - inView) - OVERSCAN)
  const end = Math.min(count, firstInView + inView + OVERSCAN)
  return { ref, onScroll, reveal, start, end }
}
