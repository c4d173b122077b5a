// Open editors. Their text lives here, as DSH rebuilds its rows when it
// reconnects or shows another session.
import type { Turn } from '../api/types'
import { composerOf } from '../host/composer'
import { reportFault } from '../host/fault-bar'
import { loadPromptRow } from '../host/history'
import { scrollClearOfComposer } from '../host/seats'
import { Store } from '../lib/store'
import { addToComposer, lastMove } from '../session/succession'
import { openingPrompt, timeline } from '../session/timeline'
import type { Review } from './review'

export interface Edit {
  sessionId: string
  original: string
  text: Store<string>
  opener: HTMLElement
  saving: boolean
  /** Whether the editor has yet to come into view and take the focus. */
  summoned: Store<boolean>
}

/** By the prompt's id, which a successor inherits. */
export const edits = new Store<ReadonlyMap<string, Edit>>(new Map())

export function openEditor(sessionId: string, turn: Turn, opener: HTMLElement): void {
  const prompt = openingPrompt(turn)
  if (!prompt) return
  const edit = edits.get().get(prompt.id) ?? {
    sessionId,
    original: prompt.text,
    text: new Store(prompt.text),
    opener,
    saving: false,
    summoned: new Store(false),
  }
  edit.summoned.set(true)
  edits.set(new Map(edits.get()).set(prompt.id, edit))
  // Only a row near the view has a seat for the editor.
  loadPromptRow(prompt.id).then(
    (row) => row && scrollClearOfComposer(row),
    (error: unknown) => reportFault('history', error),
  )
}

export function closeEditor(promptId: string): void {
  edits.set(new Map([...edits.get()].filter(([id]) => id !== promptId)))
}

export async function saveEdit(promptId: string, edit: Edit, review: Review): Promise<void> {
  if (edit.saving) return
  edit.saving = true
  if (await review.confirm(edit.text.get())) closeEditor(promptId)
  edit.saving = false
  rescueOrphans()
}

/** When another rewind takes away a prompt that is being edited, the typed text goes to the composer. */
function rescueOrphans(): void {
  const shown = timeline.get()
  for (const [promptId, edit] of edits.get()) {
    if (edit.saving || edit.sessionId !== shown?.sessionId) continue
    if (shown.turns.some((turn) => openingPrompt(turn)?.id === promptId)) continue
    const text = edit.text.get()
    const composer = composerOf(edit.sessionId)
    if (!composer) continue
    if (text !== edit.original) addToComposer(composer, { text, files: [] })
    closeEditor(promptId)
  }
}

function followMove(): void {
  const move = lastMove.get()
  for (const edit of edits.get().values()) {
    if (edit.sessionId === move?.from) edit.sessionId = move.to
  }
}

export function guardEdits(): () => void {
  const warnBeforeLeaving = (event: Event) => {
    if ([...edits.get().values()].some((edit) => edit.text.get() !== edit.original)) event.preventDefault()
  }
  addEventListener('beforeunload', warnBeforeLeaving)
  const subscriptions = [timeline.subscribe(rescueOrphans), lastMove.subscribe(followMove)]
  return () => {
    removeEventListener('beforeunload', warnBeforeLeaving)
    for (const unsubscribe of subscriptions) unsubscribe()
  }
}
