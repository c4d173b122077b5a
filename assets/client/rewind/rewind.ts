import { api, type PreviewTarget } from '../api/client'
import type { Outcome, Scope } from '../api/types'

/** A way back. `turn` is the first turn to go. */
export type Rewind = { sessionId: string } & (
  | { kind: 'withdraw'; turn: number }
  | { kind: 'edit'; turn: number }
  | { kind: 'rollback'; turn: number; keptTurn: number; atSeq: number }
  | { kind: 'switch'; version: string; position: number }
  | { kind: 'undo'; undoId: string }
)

interface Choices {
  scope: Scope
  keepSource: boolean
  planId?: string
  paths?: string[]
  /** An edit's new prompt. */
  text?: string
}

export function previewTarget(rewind: Rewind): PreviewTarget {
  if (rewind.kind === 'undo') return { undoId: rewind.undoId }
  const { sessionId } = rewind
  return rewind.kind === 'switch' ? { sessionId, version: rewind.version } : { sessionId, turn: rewind.turn }
}

export function send(rewind: Rewind, { scope, keepSource, planId, paths, text = '' }: Choices): Promise<Outcome> {
  const { sessionId } = rewind
  // These two need no plan without files, and an editor can stay open for longer than a plan lasts.
  const legacy = scope === 'conversation' ? { files: false, keepSource } : { files: true, keepSource, planId, paths }
  switch (rewind.kind) {
    case 'switch':
      return api.switch({ sessionId, version: rewind.version, scope, planId, paths })
    case 'undo':
      return api.undo({ undoId: rewind.undoId, scope, planId, paths })
    case 'edit':
      return api.edit({ sessionId, turn: rewind.turn, text, ...legacy })
    default:
      // A rollback of the files alone is a withdrawal of the next turn's files.
      return rewind.kind === 'rollback' && scope !== 'files'
        ? api.rollback({ sessionId, atSeq: rewind.atSeq, ...legacy })
        : api.withdraw({ sessionId, turn: rewind.turn, scope, keepSource, planId, paths })
  }
}
