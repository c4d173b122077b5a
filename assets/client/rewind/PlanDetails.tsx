import { useCallback, useMemo } from 'react'
import type { Plan } from '../api/types'
import { FileList } from '../files/FileList'
import { useMessages } from '../host/locale'
import { useStore } from '../lib/store'
import { Note } from '../ui/Note'
import { messages } from './messages'
import { isTicked, type Review } from './review'

/** Files that hold someone else's work come first, so that no long list hides them. */
const PROMINENCE = { both: 0, outside: 1, turn: 2 }

export function PlanDetails({ review, plan }: { review: Review; plan: Plan }) {
  const t = useMessages(messages)
  const { ticks } = useStore(review.state)
  const source = useMemo(() => ({ planId: plan.planId }), [plan])
  const files = useMemo(() => [...plan.files].sort((a, b) => PROMINENCE[a.origin] - PROMINENCE[b.origin]), [plan])
  const tick = useCallback((paths: string[], ticked: boolean) => review.tick(paths, ticked), [review])
  const overwritten = files.filter((file) => file.origin !== 'turn' && isTicked(file, ticks)).length
  return (
    <>
      {overwritten > 0 && <Note tone="warning">{t.overwrites(overwritten)}</Note>}
      {plan.checkpoint === 'late' && <Note tone="warning">{t.late}</Note>}
      {plan.headMoved && <Note tone="warning">{t.headMoved}</Note>}
      {files.length > 0 && <FileList files={files} source={source} ticks={{ has: (file) => isTicked(file, ticks), set: tick }} />}
      {plan.skippedCount > 0 && (
        <details className="dsh-rb-skipped">
          <summary>{t.skipped(plan.skippedCount)}</summary>
          <ul>
            {plan.skipped.map(({ path, reason }) => (
              <li key={path}>
                <span>{path}</span> {t.skippedBecause[reason]}
              </li>
            ))}
            {plan.skippedCount > plan.skipped.length && <li>{t.more(plan.skippedCount - plan.skipped.length)}</li>}
          </ul>
        </details>
      )}
    </>
  )
}
