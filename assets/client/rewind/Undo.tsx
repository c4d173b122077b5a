import { useProblemText } from '../api/problems'
import type { Operation, Timeline } from '../api/types'
import { useMessages } from '../host/locale'
import { Button, Tooltip } from '../host/primitives'
import type { SlotProps } from '../host/services'
import { Store, useStore } from '../lib/store'
import { timeline } from '../session/timeline'
import { ArmingButton } from '../ui/ArmingButton'
import { DockLine } from '../ui/DockLine'
import { messages } from './messages'
import { lastOutcome } from './outcome'
import { Pager } from './Pager'
import { hurrying, press, undoNow } from './panels'
import type { Rewind } from './rewind'

const NEWS_MS = 10 * 60_000

const dismissed = new Store<string | undefined>(undefined)

const undoOf = ({ undoId }: Operation, sessionId: string): Rewind => ({ kind: 'undo', sessionId, undoId })

/** An operation is news until the user goes on with another turn. An edit starts one itself. */
function isNews({ time, kind }: Operation, { turns }: Timeline): boolean {
  const turnsSince = turns.filter((turn) => turn.time >= time).length
  return Date.now() - time < NEWS_MS && turnsSince <= (kind === 'edit' ? 1 : 0)
}

/** Above the composer: what was just done, and the turns that once followed. */
export function RewindNotice({ sessionId: dockedOn }: SlotProps) {
  const t = useMessages(messages)
  const describe = useProblemText()
  const shown = useStore(timeline)
  const outcome = useStore(lastOutcome)
  const busy = useStore(hurrying)
  const dismissedId = useStore(dismissed)
  if (!shown || shown.sessionId !== dockedOn) return null
  const { sessionId, lastOperation: operation, nextVersions, blocked } = shown
  const pager = nextVersions && <Pager sessionId={sessionId} versions={nextVersions} />
  if (!operation || operation.undoId === dismissedId || !isNews(operation, shown)) {
    return pager && <DockLine icon="undo" text={t.laterVersions}>{pager}</DockLine>
  }

  const { undoId, kind, redo } = operation
  const ours = outcome?.undoId === undoId ? outcome : undefined
  const done = redo ? t.redone : t.done[kind]
  const parts = [ours?.scope !== 'files' && done, ours && ours.restored > 0 && t.doneFiles(ours.restored), ours?.sourceKept && t.sourceKept]
  return (
    <DockLine icon={busy ? 'busy' : 'check'} text={parts.filter(Boolean).join(' · ')} onDismiss={() => dismissed.set(undoId)}>
      {pager}
      <Tooltip label={blocked ? describe(blocked) : ''} side="top" disabled={!blocked}>
        <span>
          <Button
            variant="outline"
            size="sm"
            disabled={blocked !== undefined}
            onClick={({ currentTarget, detail }) => {
              if (detail !== 2) undoNow(undoOf(operation, sessionId), currentTarget)
            }}
          >
            {kind === 'undo' && !redo ? t.redo : t.undo}
          </Button>
        </span>
      </Tooltip>
    </DockLine>
  )
}

/** In the session's header, where Undo stays within reach after its notice has gone. */
export function UndoButton() {
  const t = useMessages(messages)
  const shown = useStore(timeline)
  if (!shown?.lastOperation) return null
  const rewind = undoOf(shown.lastOperation, shown.sessionId)
  return <ArmingButton icon="undo" label={t.undoLast} onPress={(button) => press(rewind, button)} />
}
