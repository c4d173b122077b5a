import { useLayoutEffect, useState, type KeyboardEvent } from 'react'
import { flushSync } from 'react-dom'
import { useMessages } from '../host/locale'
import type { Entry } from './entries'
import { messages } from './messages'
import { Row, ROW_HEIGHT } from './Row'
import { useWindowed } from './use-windowed'

interface Props {
  entries: Entry[]
  terms: string[]
  currentId?: string
  pointedId?: string
  maxHeight: number
  /** Called when the arrow key goes up from the first row. */
  onLeave: () => void
}

export function focusSelectedRow(within: HTMLElement | null): void {
  within?.querySelector<HTMLElement>('.dsh-toc-link[tabindex="0"]')?.focus()
}

export function Rows({ entries, terms, currentId, pointedId, maxHeight, onLeave }: Props) {
  const t = useMessages(messages)
  // A selection lasts as long as the search in which it was made.
  const [selection, setSelection] = useState<{ terms: string[]; index: number }>()
  const indexOf = (id: string | undefined) => (id === undefined ? -1 : entries.findIndex((entry) => entry.id === id))
  const follow = terms.length === 0 ? indexOf(currentId) : -1
  const selected = selection?.terms === terms ? selection.index : Math.max(0, follow)
  const pointed = indexOf(pointedId)
  const { ref, onScroll, reveal, start, end } = useWindowed({ count: entries.length, itemHeight: ROW_HEIGHT, maxHeight, follow })

  useLayoutEffect(() => {
    if (terms.length > 0) reveal(0)
  }, [terms, reveal])
  useLayoutEffect(() => {
    if (pointed >= 0) reveal(pointed)
  }, [pointed, reveal])

  function onKeyDown(event: KeyboardEvent): void {
    const page = Math.max(1, Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT) - 1)
    const steps: Partial<Record<string, number>> = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }
    const step = steps[event.key]
    if (step === undefined) return
    event.preventDefault()
    if (step === -1 && selected === 0) {
      onLeave()
      return
    }
    const next = Math.max(0, Math.min(entries.length - 1, selected + step))
    flushSync(() => {
      setSelection({ terms, index: next })
      reveal(next)
    })
    focusSelectedRow(ref.current)
  }

  // The selected row stays when it is scrolled away, as it may hold the focus or an armed button.
  const inView = Array.from({ length: end - start }, (_, offset) => start + offset)
  const rendered = [...new Set([...inView, selected])].sort((a, b) => a - b)
  return (
    <div ref={ref} className="dsh-toc-rows" onScroll={onScroll} onKeyDown={onKeyDown}>
      <ol aria-label={t.prompts} style={{ height: entries.length * ROW_HEIGHT }}>
        {rendered.map((index) => {
          const entry = entries[index]
          return (
            entry && (
              <Row
                // By place, so that typing changes the rows' texts and builds no new rows.
                key={index}
                entry={entry}
                terms={terms}
                index={index}
                total={entries.length}
                current={entry.id === currentId}
                pointed={index === pointed}
                selected={index === selected}
                onSelect={setSelection}
              />
            )
          )
        })}
      </ol>
    </div>
  )
}
