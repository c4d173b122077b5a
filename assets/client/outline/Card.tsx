import { useEffect, useMemo, useRef, useState, type KeyboardEvent } from 'react'
import { useProblemText } from '../api/problems'
import { useMessages } from '../host/locale'
import { isComposing } from '../lib/keys'
import { useSelection, useStore, type Store } from '../lib/store'
import { timeline, timelineProblem } from '../session/timeline'
import { Icon } from '../ui/icons'
import { Note } from '../ui/Note'
import type { Entry } from './entries'
import { cancelJump, jump, jumpTo } from './jump'
import { messages } from './messages'
import { summoned } from './pin'
import { focusSelectedRow, Rows } from './Rows'
import { search, termsOf } from './search'

function News() {
  const t = useMessages(messages)
  const describe = useProblemText()
  const problem = useStore(timelineProblem)
  const pending = useStore(jump)
  if (problem) return <Note tone="warning">{describe(problem)}</Note>
  if (pending?.failed) return <Note tone="error">{t.notFound(pending.entry.turn.turn)}</Note>
  return (
    <span className="dsh-toc-spoken" role="status">
      {pending && t.loading}
    </span>
  )
}

interface Props {
  entries: Entry[]
  currentId?: string
  pointedId?: string
  /** It outlives the card, which goes whenever the pointer does. */
  query: Store<string>
  width: number
  maxHeight: number
  onClose: () => void
}

/** The expanded rail: the search, and the prompts that match it. */
export function Card({ entries, query, width, onClose, ...rows }: Props) {
  const t = useMessages(messages)
  const card = useRef<HTMLDivElement>(null)
  const field = useRef<HTMLInputElement>(null)
  const sought = useStore(query)
  // The field is ahead of the query while an input method spells out a word.
  const [typed, setTyped] = useState(sought)
  const loaded = useSelection(timeline, (shown) => shown !== undefined)
  const terms = useMemo(() => termsOf(sought), [sought])
  const matches = useMemo(() => search(entries, terms), [entries, terms])
  const tally = terms.length > 0 ? t.matches(matches.length, entries.length) : t.total(entries.length)
  const focusField = () => field.current?.focus()

  const isSummoned = useStore(summoned)
  useEffect(() => {
    if (!isSummoned) return
    summoned.set(false)
    field.current?.focus()
    field.current?.select()
  }, [isSummoned])

  function escape(): void {
    if (jump.get()) cancelJump()
    else if (typed === '') onClose()
    else {
      setTyped('')
      query.set('')
      focusField()
    }
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event.nativeEvent)) return
    const inField = event.target === field.current
    if (event.key === 'Escape') escape()
    else if (inField && event.key === 'ArrowDown') focusSelectedRow(card.current)
    else if (inField && event.key === 'Enter' && terms.length > 0 && matches[0]) jumpTo(matches[0])
    else {
      // Typing on a row goes on in the search.
      if (/^(\S|Backspace)$/u.test(event.key) && !event.ctrlKey && !event.metaKey) focusField()
      return
    }
    event.preventDefault()
    event.stopPropagation()
  }

  return (
    <div ref={card} className="dsh-toc-card" style={{ width }} onKeyDown={onKeyDown}>
      <label className="dsh-toc-search">
        <Icon name="search" />
        <input
          ref={field}
          type="search"
          value={typed}
          placeholder={t.search}
          aria-label={t.search}
          autoComplete="off"
          spellCheck={false}
          onChange={({ target, nativeEvent }) => {
            setTyped(target.value)
            if (!(nativeEvent instanceof InputEvent && nativeEvent.isComposing)) query.set(target.value)
          }}
          onCompositionEnd={({ currentTarget }) => query.set(currentTarget.value)}
        />
        <span role="status">{loaded && tally}</span>
      </label>
      {matches.length > 0 ? (
        <Rows entries={matches} terms={terms} onLeave={focusField} {...rows} />
      ) : (
        loaded && <p className="dsh-toc-empty">{entries.length > 0 ? t.noMatch : t.empty}</p>
      )}
      <News />
    </div>
  )
}
