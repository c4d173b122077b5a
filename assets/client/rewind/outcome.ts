import type { Outcome, Scope } from '../api/types'
import { composerOf, focusComposer } from '../host/composer'
import { reportFault } from '../host/fault-bar'
import { loadPromptRow } from '../host/history'
import { scrollToTop } from '../host/scroll'
import { currentSession } from '../host/sessions'
import { Store } from '../lib/store'
import { waitFor } from '../lib/wait'
import { draftOf, withoutDraft } from '../session/drafts'
import { addToComposer, continueIn } from '../session/succession'
import { openingPrompt, refreshTimeline, timeline } from '../session/timeline'
import { rememberEmptied } from './emptied'
import { keepReturned, takeReturned } from './returned'
import type { Rewind } from './rewind'

const TIMELINE_TIMEOUT_MS = 5000

/** What this tab knows of its last operation beyond what the timeline says. */
export const lastOutcome = new Store<{ undoId: string; restored: number; scope: Scope; sourceKept: boolean } | undefined>(undefined)

/** Shows the result of a rewind that the proxy has carried out. */
export async function applyOutcome(rewind: Rewind, scope: Scope, outcome: Outcome): Promise<void> {
  lastOutcome.set({ undoId: outcome.undoId, restored: outcome.restored, scope, sourceKept: outcome.sourceKept === true })
  if (outcome.sessionId === rewind.sessionId) {
    refreshTimeline()
    return
  }
  await continueIn(rewind.sessionId, outcome.sessionId)
  try {
    updateComposer(rewind, outcome)
    if (rewind.kind === 'withdraw' && rewind.turn === 1) rememberEmptied(rewind.sessionId, outcome.sessionId)
  } catch (error) {
    reportFault('composer', error)
  }
  if (rewind.kind === 'switch') revealVersion(rewind.version).catch((error: unknown) => reportFault('history', error))
}

/** DSH opens a session at its foot, which would take the pager out of sight. */
async function revealVersion(version: string): Promise<void> {
  const findTurn = () => timeline.get()?.turns.find(({ versions }) => versions?.ids[versions.current] === version)
  const turn = await waitFor(findTurn, TIMELINE_TIMEOUT_MS)
  const prompt = turn && openingPrompt(turn)
  const row = prompt && (await loadPromptRow(prompt.id))
  if (row) scrollToTop(row)
}

function updateComposer(rewind: Rewind, { sessionId, draft = '', images }: Outcome): void {
  if (rewind.kind === 'edit' || rewind.kind === 'rollback') return
  const composer = composerOf(sessionId)
  // Left untouched, a withdrawn prompt belongs to the version that has just been left.
  const earlier = takeReturned(rewind.sessionId)
  if (earlier) composer?.write(withoutDraft(composer.read(), earlier))
  if (draft === '' && !images?.length) return
  const returned = draftOf(draft, images ?? [])
  addToComposer(composer, returned)
  keepReturned(sessionId, returned)
  if (currentSession.get() === sessionId) requestAnimationFrame(focusComposer)
}
