// The shapes of docs/api.md.

export type OperationKind = 'edit' | 'rollback' | 'withdraw' | 'switch' | 'undo'
export type Scope = 'both' | 'conversation' | 'files'

/** A reason given by the proxy, or by the client when it got no answer. */
export interface Problem {
  code: string
  message: string
}

export interface Prompt {
  id: string
  text: string
  steer: boolean
  images: number
}

export interface Versions {
  current: number
  ids: string[]
}

export interface Turn {
  turn: number
  time: number
  prompts: Prompt[]
  endSeq?: number
  answerId?: string
  checkpoint: 'exact' | 'late' | 'missing' | 'pending'
  changed: number
  versions?: Versions
}

export interface Operation {
  undoId: string
  kind: OperationKind
  time: number
  redo: boolean
}

export interface Timeline {
  sessionId: string
  turns: Turn[]
  /** The code of the reason why no rewind is possible now. */
  blocked?: string
  warning?: Problem
  lastOperation?: Operation
  nextVersions?: Versions
}

export interface LineCounts {
  added?: number
  removed?: number
  summary?: 'binary' | 'large' | 'folder' | 'symlink' | 'mode'
}

export interface FileChange extends LineCounts {
  path: string
  action: 'restore' | 'modify' | 'create' | 'delete'
}

export interface PlannedFile extends FileChange {
  origin: 'turn' | 'both' | 'outside'
  selected: boolean
}

export interface Plan {
  planId: string
  turns: { turn: number; text: string }[]
  files: PlannedFile[]
  checkpoint: 'exact' | 'late'
  headMoved: boolean
  skipped: { path: string; reason: 'ignored' | 'too-large' | 'too-many' | 'special' | 'unreadable' }[]
  skippedCount: number
  needsConfirmation: boolean
}

export interface Diff extends LineCounts {
  hunks: { oldStart: number; newStart: number; lines: string[] }[]
  truncated: boolean
}

export interface Image {
  mediaType: string
  /** Base64. */
  data: string
  name?: string
}

export interface Outcome {
  sessionId: string
  undoId: string
  restored: number
  sourceKept?: boolean
  draft?: string
  images?: Image[]
}

export interface Settings {
  outline: boolean
  revision: number | string
}

export interface Config {
  gitAutoCommit: boolean
}

export type ProxyEvent =
  | { type: 'timeline'; sessionId: string }
  | { type: 'replaced'; from: string; to: string }
  | { type: 'capture'; sessionId: string; files: number; done: boolean }
  | { type: 'settings' }
  | { type: 'notice'; code: 'recovered'; completed: boolean }
