import type { Turn } from '../api/types'
import { useMessages } from '../host/locale'
import { useStore } from '../lib/store'
import { openingPrompt, timeline } from '../session/timeline'
import { messages } from './messages'
import type { Review } from './review'

const LISTED_TURNS = 3

const summarise = (turn: Turn) => ({ turn: turn.turn, text: openingPrompt(turn)?.text ?? '' })

/** The turns that a rewind takes away. */
export function ConversationSection({ review }: { review: Review }) {
  const t = useMessages(messages)
  const { rewind } = review
  const { plan, conversation, sending } = useStore(review.state)
  const turns = useStore(timeline)?.turns ?? []
  // The timeline has the answer at once, where the plan must first compare the files.
  const going = 'turn' in rewind ? turns.filter(({ turn }) => turn >= rewind.turn).map(summarise) : plan?.turns
  const listed = (rewind.kind === 'edit' ? going?.slice(1) : going) ?? []

  function summary(): string {
    if (!conversation) return t.turnsStay
    if (!going) return t.comparing
    if (rewind.kind === 'edit') return t.editDrops(listed.length)
    if (going.length === 0) return t.turnsReturn
    return 'turn' in rewind ? t.turnsGo(going.length) : t.turnsSwap(going.length)
  }

  return (
    <section>
      <label className="dsh-rb-choice">
        <input
          type="checkbox"
          aria-label={t.conversation}
          checked={conversation}
          disabled={rewind.kind === 'edit' || sending}
          onChange={({ target }) => review.update({ conversation: target.checked })}
        />
        <b>{t.conversation}</b>
        <span>{summary()}</span>
      </label>
      {conversation && listed.length > 0 && (
        <ul className="dsh-rb-turns">
          {listed.slice(0, LISTED_TURNS).map(({ turn, text }) => (
            <li key={turn} data-turn={turn}>
              {text || t.noPrompt}
            </li>
          ))}
          {listed.length > LISTED_TURNS && <li>{t.more(listed.length - LISTED_TURNS)}</li>}
        </ul>
      )}
    </section>
  )
}
