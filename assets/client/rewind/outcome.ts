import type { Outcome, Scope } from '../api/types'
import { composerOf, focusComposer, type Draft } from '../host/composer'
import { reportFault } from '../host/fault-bar'
import { loadPromptRow } from '../host/history'
import { scrollToTop } from '../host/scroll'
import { currentSession } from '../host/sessions'
import { Store } from '../lib/store'
import { waitFor } from '../lib/wait'
import { draftOf, withoutDraft } from '../session/drafts'
import { addToComposer, continueIn } from '../session/succession'
import { openingPrompt, refreshTimeline, timeline } from '../session/timeline'
import type { Rewind } from './rewind'

const TIMELINE_TIMEOUT_MS = 5000

/** What this tab knows of its last operation beyond what the timeline says. */
export const lastOutcome = new Store<{ undoId: string; restored: number; scope: Scope } | undefined>(undefined)

/** The prompt that the last withdrawal put in the composer. */
let returned: { sessionId: string; draft: Draft } | undefined

/** Shows the result of a rewind that the proxy has carried out. */
export async function applyOutcome(rewind: Rewind, scope: Scope, outcome: Outcome): Promise<void> {
  lastOutcome.set({ undoId: outcome.undoId, restored: outcome.restored, scope })
  if (outcome.sessionId === rewind.sessionId) {
    refreshTimeline()
    return
  }
  await continueIn(rewind.sessionId, outcome.sessionId)
  try {
    updateComposer(rewind, outcome)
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
  if (returned?.sessionId === rewind.sessionId) composer?.write(withoutDraft(composer.read(), returned.draft))
  returned = undefined
  if (draft === '' && !images?.length) return
  returned = { sessionId, draft: draftOf(draft, images ?? []) }
  addToComposer(composer, returned.draft)
  if (currentSession.get() === sessionId) requestAnimationFrame(focusComposer)
}
