// Withdrawing the first turn leads to an empty session, which DSH's sidebar
// lists only while it is on show. The prompt and the Undo are there, so the
// original points to it.
import { useCallback, useState } from 'react'
import { api } from '../api/client'
import { useReply } from '../api/use-reply'
import { reportFault } from '../host/fault-bar'
import { useMessages } from '../host/locale'
import { Button } from '../host/primitives'
import type { SlotProps } from '../host/services'
import { openSession } from '../host/sessions'
import { DockLine } from '../ui/DockLine'
import { messages } from './messages'

const keyOf = (sessionId: string) => `dsh-rollback:emptied:${sessionId}`

export function rememberEmptied(original: string, empty: string): void {
  localStorage.setItem(keyOf(original), empty)
}

/** The session that took over from this one, for as long as it is empty. */
async function emptySuccessor(original: string): Promise<string | undefined> {
  const remembered = localStorage.getItem(keyOf(original))
  if (remembered === null) return undefined
  const { sessionId, turns } = await api.timeline({ sessionId: remembered })
  if (turns.length === 0) return sessionId
  localStorage.removeItem(keyOf(original))
  return undefined
}

export function EmptiedNotice({ sessionId = '' }: SlotProps) {
  const t = useMessages(messages)
  const { reply: successor } = useReply(useCallback(() => emptySuccessor(sessionId), [sessionId]))
  const [dismissed, setDismissed] = useState<string>()
  if (successor === undefined || successor === dismissed) return null
  const dismiss = () => {
    localStorage.removeItem(keyOf(sessionId))
    setDismissed(successor)
  }
  return (
    <DockLine icon="withdraw" text={t.emptied} onDismiss={dismiss}>
      <Button variant="outline" size="sm" onClick={() => void openSession(successor).catch((error: unknown) => reportFault('session', error))}>
        {t.openEmptied}
      </Button>
    </DockLine>
  )
}
