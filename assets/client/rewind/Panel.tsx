import { useCallback } from 'react'
import { api } from '../api/client'
import { useProblemText } from '../api/problems'
import { useReply } from '../api/use-reply'
import { FileList } from '../files/FileList'
import { useMessages } from '../host/locale'
import { useStore } from '../lib/store'
import { Note } from '../ui/Note'
import { Popover } from '../ui/Popover'
import { messages } from './messages'
import { confirmPanel, dismissPanel, panel } from './panels'
import { ReviewForm } from './ReviewForm'
import type { Rewind } from './rewind'

function titleOf(rewind: Rewind, { title }: typeof messages.en): string {
  switch (rewind.kind) {
    case 'undo':
      return title.undo
    case 'switch':
      return title.switch(rewind.position)
    case 'rollback':
      return title.rollback(rewind.keptTurn)
    default:
      return title.withdraw(rewind.turn)
  }
}

function Changes({ source }: { source: { sessionId: string; turn: number } }) {
  const t = useMessages(messages)
  const describe = useProblemText()
  const { reply, problem } = useReply(useCallback(() => api.changes(source), [source]))
  if (problem) return <Note tone="error">{describe(problem)}</Note>
  return (
    <div className="dsh-rb-body">
      {reply?.files.length ? <FileList files={reply.files} source={source} /> : reply ? t.noChanges : t.comparing}
    </div>
  )
}

export function Panel() {
  const t = useMessages(messages)
  const open = useStore(panel)
  if (!open) return null
  if ('changesOf' in open) {
    return (
      <Popover key={open.changesOf.turn} anchor={open.anchor} title={t.changesOf(open.changesOf.turn)} onDismiss={dismissPanel}>
        <Changes source={open.changesOf} />
      </Popover>
    )
  }
  const { review } = open
  return (
    <Popover anchor={open.anchor} title={titleOf(review.rewind, t)} onDismiss={dismissPanel}>
      <ReviewForm review={review} onConfirm={() => void confirmPanel(review)} onCancel={dismissPanel} />
    </Popover>
  )
}
