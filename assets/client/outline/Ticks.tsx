import { useStore } from '../lib/store'
import type { Entry } from './entries'
import { jump, jumpTo } from './jump'
import { useWindowed } from './use-windowed'

const TICK_HEIGHT = 10

interface Props {
  entries: Entry[]
  current?: Entry
  maxHeight: number
  onPoint: (id: string | undefined) => void
}

/** One tick a prompt. They keep their size and scroll, so that each can be hit in a session of any length. */
export function Ticks({ entries, current, maxHeight, onPoint }: Props) {
  const follow = current ? entries.indexOf(current) : -1
  const { ref, onScroll, start, end } = useWindowed({ count: entries.length, itemHeight: TICK_HEIGHT, maxHeight, follow })
  const pending = useStore(jump)
  return (
    // The keyboard and screen readers have the rows instead.
    <div ref={ref} className="dsh-toc-ticks" aria-hidden tabIndex={-1} onScroll={onScroll} onPointerLeave={() => onPoint(undefined)}>
      <div style={{ height: entries.length * TICK_HEIGHT }}>
        {entries.slice(start, end).map((entry, offset) => (
          <div
            key={entry.id}
            className="dsh-toc-tick"
            style={{ top: (start + offset) * TICK_HEIGHT, height: TICK_HEIGHT }}
            data-turn={entry.turn.turn}
            data-steer={entry.steer}
            data-current={entry === current}
            data-loading={pending?.entry.id === entry.id && !pending.failed}
            onPointerEnter={() => onPoint(entry.id)}
            onClick={() => jumpTo(entry)}
          />
        ))}
      </div>
    </div>
  )
}
