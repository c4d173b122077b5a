import { useEffect, useRef, type MouseEvent } from 'react'
import { useProblemText } from '../api/problems'
import { useMessages } from '../host/locale'
import { Button } from '../host/primitives'
import { useSelection, useStore } from '../lib/store'
import { timeline } from '../session/timeline'
import { Icon } from '../ui/icons'
import { Note } from '../ui/Note'
import { ConversationSection } from './ConversationSection'
import { FilesSection } from './FilesSection'
import { messages } from './messages'
import { canConfirm, type Review } from './review'

interface Props {
  review: Review
  /** Whether the caller has something to confirm. */
  ready?: boolean
  onConfirm: () => void
  onCancel: () => void
}

/** The preview and the choices, for a panel and for the editor alike. */
export function ReviewForm({ review, ready = true, onConfirm, onCancel }: Props) {
  const t = useMessages(messages)
  const describe = useProblemText()
  const state = useStore(review.state)
  const blocked = useSelection(timeline, (current) => current?.blocked)
  const lastEnd = useSelection(timeline, (current) => current?.turns.at(-1)?.endSeq)
  // A switch opens with its plan. Loading that again would swallow a quick second click.
  const openedWithPlan = useRef(review.rewind.kind === 'switch' && state.plan !== undefined)
  useEffect(() => {
    if (!openedWithPlan.current && !blocked && !review.state.get().sending) void review.load()
    openedWithPlan.current = false
  }, [review, blocked, lastEnd])

  const { rewind } = review
  const problem = state.sending ? undefined : (blocked ?? state.refusal ?? state.planProblem)
  const isExplainedAbove = typeof problem === 'object' && problem.code === state.filesProblem?.code

  function confirmLabel(): string {
    const verb = t.confirm[rewind.kind]
    if (!state.conversation) return t.confirmFiles
    return state.files && state.filesProblem && rewind.kind !== 'edit' ? t.confirmConversation(verb) : verb
  }

  function confirm({ currentTarget }: MouseEvent): void {
    // The button is about to be disabled, which would drop the focus. After a refusal the keys must still work.
    currentTarget.closest<HTMLElement>('[tabindex="-1"]')?.focus({ preventScroll: true })
    onConfirm()
  }

  return (
    <>
      <div className="dsh-rb-body">
        <ConversationSection review={review} />
        <FilesSection review={review} />
      </div>
      {problem && !isExplainedAbove && <Note tone="error">{describe(problem)}</Note>}
      <footer className="dsh-rb-footer">
        {'turn' in rewind && state.conversation && (
          <label className="dsh-rb-choice">
            <input type="checkbox" checked={state.keepSource} onChange={({ target }) => review.update({ keepSource: target.checked })} />
            <span>{t.keepSource}</span>
          </label>
        )}
        <Button variant="outline" size="sm" disabled={state.sending} onClick={onCancel}>
          {t.cancel}
        </Button>
        <Button variant="primary" size="sm" disabled={!ready || blocked !== undefined || !canConfirm(state)} onClick={confirm}>
          {state.sending && <Icon name="busy" />}
          {confirmLabel()}
        </Button>
      </footer>
    </>
  )
}
