import { composerOf, type Composer, type Draft } from '../host/composer'
import { reportFault } from '../host/fault-bar'
import { awaitListed, currentSession, openSession } from '../host/sessions'
import { Store } from '../lib/store'
import { EMPTY_DRAFT, isEmpty, joinDrafts } from './drafts'

/** The latest move of this tab. */
export const lastMove = new Store<{ from: string; to: string } | undefined>(undefined)

let moves = Promise.resolve()
let lastShown: string | undefined

currentSession.subscribe(() => {
  lastShown = currentSession.get() ?? lastShown
})

// DSH shows no session once the one on show is archived, which a slow tab can see first.
const isOn = (sessionId: string) => (currentSession.get() ?? lastShown) === sessionId

export function addToComposer(composer: Composer | undefined, draft: Draft): void {
  if (isEmpty(draft)) return
  if (!composer) throw new Error('DSH has no composer to put the message in')
  composer.write(joinDrafts(draft, composer.read()))
}

/**
 * Moves this tab and its unsent message from a session to its successor, if it
 * shows that session. The reply and the event both ask for this, in either order.
 */
export function continueIn(from: string, to: string): Promise<void> {
  moves = moves.then(() => move(from, to)).catch((error: unknown) => reportFault('session', error))
  return moves
}

async function move(from: string, to: string): Promise<void> {
  if (from === to || !isOn(from)) return
  const source = composerOf(from)
  await awaitListed(to)
  if (!isOn(from)) return
  // DSH saves a draft only while its session is on show, so it is cleared before the switch.
  const draft = source?.read() ?? EMPTY_DRAFT
  if (!isEmpty(draft)) source?.write(EMPTY_DRAFT)
  lastMove.set({ from, to })
  try {
    await openSession(to)
    addToComposer(composerOf(to), draft)
  } catch (error) {
    addToComposer(source, draft)
    throw error
  }
}
