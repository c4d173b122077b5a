import { memo, useState } from 'react'
import { useMessages } from '../host/locale'
import { useSelection, useStore } from '../lib/store'
import { timeline } from '../session/timeline'
import { actionsOf } from '../session/turn-actions'
import { Icon } from '../ui/icons'
import { TurnActionButton } from '../ui/TurnActionButton'
import type { Entry } from './entries'
import { jump, jumpTo } from './jump'
import { messages } from './messages'
import { excerpt } from './search'

export const ROW_HEIGHT = 52
const TOOLTIP_LENGTH = 600

function Actions({ entry: { turn, steer } }: { entry: Entry }) {
  const t = useMessages(messages)
  const shown = useStore(timeline)
  // Edit opens the turn's first prompt, which a steering row does not show.
  const actions = shown ? actionsOf(turn, shown).filter((action) => !steer || action !== 'edit') : []
  return (
    <div className="dsh-toc-actions" role="group" aria-label={t.turn(turn.turn)}>
      {actions.map((action) => (
        <TurnActionButton key={action} action={action} turn={turn} />
      ))}
    </div>
  )
}

interface Props {
  entry: Entry
  terms: string[]
  index: number
  total: number
  /** It is the one being read. */
  current: boolean
  /** Its tick is under the pointer. */
  pointed: boolean
  /** It is the list's one stop for Tab. */
  selected: boolean
  onSelect: (selection: { terms: string[]; index: number }) => void
}

export const Row = memo(function Row({ entry, terms, index, total, current, pointed, selected, onSelect }: Props) {
  const t = useMessages(messages)
  const [hovered, setHovered] = useState(false)
  const loading = useSelection(jump, (pending) => pending?.entry.id === entry.id && !pending.failed)
  const { turn, time, changed } = entry.turn
  const pieces = excerpt(entry, terms)
  const when = t.time(time)
  const select = () => onSelect({ terms, index })
  const facts = [when, entry.steer && t.steer, changed > 0 && t.files(changed)].filter(Boolean)
  return (
    <li
      className="dsh-toc-row"
      style={{ top: index * ROW_HEIGHT, height: ROW_HEIGHT }}
      aria-posinset={index + 1}
      aria-setsize={total}
      data-pointed={pointed}
      data-selected={selected}
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
      onPointerDown={select}
      onFocus={select}
    >
      <button
        type="button"
        className="dsh-toc-link"
        tabIndex={selected ? 0 : -1}
        aria-label={[t.turn(turn), pieces.join(''), ...facts].join(', ')}
        aria-current={current ? 'location' : undefined}
        onClick={() => jumpTo(entry)}
      >
        <span className="dsh-toc-text" title={entry.text.slice(0, TOOLTIP_LENGTH)}>
          {pieces.map((piece, position) => (position % 2 ? <mark key={position}>{piece}</mark> : piece))}
        </span>
        <span className="dsh-toc-facts">
          {loading && <Icon name="busy" />}
          <span className="dsh-toc-turn">#{turn}</span>
          <time>{when}</time>
          {entry.steer && <span className="dsh-toc-badge">{t.steer}</span>}
          {changed > 0 && <span className="dsh-toc-files">{t.files(changed)}</span>}
        </span>
      </button>
      {(hovered || selected) && <Actions entry={entry} />}
    </li>
  )
})
