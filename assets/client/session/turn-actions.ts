// How one feature starts another's actions without importing it, so that each can fail alone.
import type { Timeline, Turn } from '../api/types'
import { Store } from '../lib/store'
import { openingPrompt } from './timeline'

export type TurnAction = 'edit' | 'rollback' | 'withdraw' | 'changes'

/**
 * Starts an action on a turn of the session on show. Its panel opens beside
 * `anchor`, and a second call with the same anchor confirms a rollback or a
 * withdrawal. Undefined while the rewind feature is not mounted.
 */
export const startTurnAction = new Store<((action: TurnAction, turn: Turn, anchor: HTMLElement) => void) | undefined>(undefined)

/** The button whose panel is open. */
export const armedAnchor = new Store<HTMLElement | undefined>(undefined)

/** The actions that a turn has. All but `changes` are disabled while the timeline is `blocked`. */
export function actionsOf(turn: Turn, timeline: Timeline): TurnAction[] {
  const offered: Record<TurnAction, boolean> = {
    changes: turn.changed > 0,
    edit: openingPrompt(turn) !== undefined,
    withdraw: true,
    rollback: turn.endSeq !== undefined && turn.turn !== timeline.turns.at(-1)?.turn,
  }
  return (Object.keys(offered) as TurnAction[]).filter((action) => offered[action])
}
