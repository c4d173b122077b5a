import type { Turn } from '../api/types'
import type { Reading } from '../host/column'
import { fold, oneLine, type Searchable } from './search'

/** A prompt or steering message, as the outline lists it. */
export interface Entry extends Searchable {
  id: string
  steer: boolean
  turn: Turn
}

// A turn that has not changed keeps its object, so an update prepares only the latest prompts.
const prepared = new WeakMap<Turn, Entry[]>()

function entriesOfTurn(turn: Turn): Entry[] {
  const entries =
    prepared.get(turn) ??
    turn.prompts.flatMap(({ id, steer, text: raw }) => {
      const text = oneLine(raw)
      return text ? [{ id, steer, turn, text, folded: fold(text) }] : []
    })
  prepared.set(turn, entries)
  return entries
}

export class Outline {
  readonly entries: Entry[] = []
  /** For every prompt, listed or not, how many entries come before it. */
  readonly #positions = new Map<string, number>()

  constructor(turns: Turn[]) {
    for (const turn of turns) {
      const listed = entriesOfTurn(turn)
      for (const { id } of turn.prompts) {
        this.#positions.set(id, this.entries.length)
        const entry = listed.find((candidate) => candidate.id === id)
        if (entry) this.entries.push(entry)
      }
    }
  }

  /** The entry being read. A prompt that is not listed counts towards the one before it. */
  entryAt(reading: Reading | undefined): Entry | undefined {
    const position = reading && this.#positions.get(reading.promptId)
    if (!reading || position === undefined) return this.entries.at(-1)
    const entry = this.entries[position]
    return entry?.id === reading.promptId && !reading.before ? entry : this.entries[Math.max(0, position - 1)]
  }
}
