// Which panel is open, and what opens one.
import type { Turn } from '../api/types'
import { currentSession } from '../host/sessions'
import { Store } from '../lib/store'
import { waitFor } from '../lib/wait'
import { timeline } from '../session/timeline'
import { armedAnchor, type TurnAction } from '../session/turn-actions'
import { openEditor } from './edits'
import { Review } from './review'
import type { Rewind } from './rewind'

const REPLY_TIMEOUT_MS = 5000

type Panel = { anchor: HTMLElement } & ({ review: Review } | { changesOf: { sessionId: string; turn: number } })

export const panel = new Store<Panel | undefined>(undefined)

panel.subscribe(() => armedAnchor.set(panel.get()?.anchor))

function armedReview(): Review | undefined {
  const open = panel.get()
  return open && 'review' in open ? open.review : undefined
}

/** A panel whose request is under way stays, as it is where a refusal is shown. */
export function dismissPanel(): void {
  if (!armedReview()?.state.get().sending) panel.set(undefined)
}

export async function confirmPanel(review: Review): Promise<void> {
  if ((await review.confirm()) && armedReview() === review) panel.set(undefined)
}

/** The first press arms, and the second acts. */
export function press(rewind: Rewind, anchor: HTMLElement): void {
  const armed = armedReview()
  if (armed && panel.get()?.anchor === anchor) void confirmPanel(armed)
  else if (!armed?.state.get().sending) panel.set({ anchor, review: new Review(rewind) })
}

/** The one-click rewind that is under way. */
export const hurrying = new Store<Rewind | undefined>(undefined)

/** Acts on the first press if `attempt` succeeds, else arms as usual. */
async function pressOnce(rewind: Rewind, anchor: HTMLElement, attempt: (review: Review) => Promise<boolean>): Promise<void> {
  // The page shows a rewind's result before its reply arrives. A press there waits its turn.
  if (hurrying.get() && hurrying.get()?.sessionId !== rewind.sessionId) await waitFor(() => !hurrying.get(), REPLY_TIMEOUT_MS)
  if (hurrying.get()) return
  if (panel.get()?.anchor === anchor) {
    press(rewind, anchor)
    return
  }
  const review = new Review(rewind)
  hurrying.set(rewind)
  const done = await attempt(review)
  hurrying.set(undefined)
  if (!done && currentSession.get() === rewind.sessionId) panel.set({ anchor, review })
}

/** The proxy refuses an undo that would cost newer work, and then the panel shows which. */
export function undoNow(rewind: Rewind, anchor: HTMLElement): void {
  void pressOnce(rewind, anchor, (review) => review.confirm())
}

/** Switches at once where the versions' files are the same, as there is nothing to ask. */
export function switchVersion(rewind: Rewind, anchor: HTMLElement): void {
  void pressOnce(rewind, anchor, async (review) => {
    await review.load()
    const { plan, filesProblem } = review.state.get()
    return plan?.files.length === 0 && !filesProblem && review.confirm()
  })
}

export function startAction(action: TurnAction, subject: Turn, anchor: HTMLElement): void {
  const shown = timeline.get()
  if (!shown) return
  const { sessionId } = shown
  const { turn, endSeq } = subject
  const next = shown.turns.find((later) => later.turn > turn)
  if (action === 'changes') panel.set({ anchor, changesOf: { sessionId, turn } })
  else if (action === 'withdraw') press({ kind: 'withdraw', sessionId, turn }, anchor)
  else if (action === 'edit') openEditor(sessionId, subject, anchor)
  else if (next && endSeq !== undefined) press({ kind: 'rollback', sessionId, turn: next.turn, keptTurn: turn, atSeq: endSeq }, anchor)
}
