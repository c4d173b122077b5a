import { useProblemText } from '../api/problems'
import { useMessages } from '../host/locale'
import { useStore } from '../lib/store'
import { Note } from '../ui/Note'
import { messages } from './messages'
import { PlanDetails } from './PlanDetails'
import { restoresFiles, tickedPaths, type Review } from './review'

/** Whether a rewind restores files, and which. */
export function FilesSection({ review }: { review: Review }) {
  const t = useMessages(messages)
  const describe = useProblemText()
  const state = useStore(review.state)
  const { plan, filesProblem, planProblem, sending } = state
  const restoring = restoresFiles(state)

  function summary(): string {
    if (filesProblem || (planProblem && !plan)) return t.filesUntouched
    if (!plan) return t.comparing
    const total = plan.files.length
    if (total === 0) return t.filesUnchanged
    if (restoring) {
      const ticked = tickedPaths(state).length
      return ticked === total ? t.filesRestored(total) : t.someFilesRestored(ticked, total)
    }
    const changed = plan.files.filter(({ selected }) => selected).length
    if (changed === 0) return t.filesUntouched
    return 'turn' in review.rewind ? t.filesStay(changed) : t.filesDiffer(changed)
  }

  return (
    <section>
      <label className="dsh-rb-choice">
        <input
          type="checkbox"
          aria-label={t.files}
          checked={restoring}
          disabled={filesProblem !== undefined || sending}
          onChange={({ target }) => review.update({ files: target.checked })}
        />
        <b>{t.files}</b>
        <span>{summary()}</span>
      </label>
      {filesProblem && (
        <Note tone="warning">
          {describe(filesProblem)}{' '}
          {filesProblem.code !== 'no-checkpoint' && (
            <button type="button" className="dsh-rb-link" onClick={() => void review.load()}>
              {t.retry}
            </button>
          )}
        </Note>
      )}
      {restoring && plan && <PlanDetails review={review} plan={plan} />}
    </section>
  )
}
