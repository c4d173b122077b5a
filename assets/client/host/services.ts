// The parts of DSH's client services that we use. A member is optional where
// only some versions have it; callers test for the member, never for a version.
import type { ComponentType } from 'react'

interface Observable<T> {
  getSnapshot(): T
  subscribe(listener: () => void): () => void
}

/** Session slots pass the id; root slots pass nothing. */
export interface SlotProps {
  sessionId?: string
}

interface Slots {
  /** Runs `register` whenever the slot exists. */
  inject(name: string, register: () => () => void): () => void
  register(options: { name: string; id: string; order: number }, component: ComponentType<SlotProps>): () => void
}

export interface Session extends Observable<{ hasMore: boolean; loadingOlder: boolean }> {
  loadOlder(): Promise<void>
  /** Private in 0.1.0, where `loadOlder` fetches its page with it. */
  history?: (page: { maxMessages: number }) => unknown
}

interface Sessions {
  list: Observable<{ byId: Partial<Record<string, { running: boolean; title?: string }>> }>
  refresh(): Promise<void>
  /** Up to 0.1.5. */
  open?(id: string): void
  /** From 0.1.7 these two know only sessions that are on show. */
  scope(id: string): Context | undefined
  binding(id: string): { session: Session } | undefined
}

export interface InputState {
  draft: string
  /** The chips for @ references, in order. */
  occurrences?: { offset: number; length: number; clipboardText: string }[]
  imageIds?: string[]
  attachmentIds?: string[]
}

/** Images became attachments when DSH learnt to attach other files. */
interface Input {
  state: Observable<InputState>
  setDraft(text: string): void
  addImages?(ids: string[]): boolean
  addAttachments?(ids: string[]): boolean
  removeImage?(id: string): void
  removeAttachment?(id: string): void
}

interface Attachment {
  id: string
  file: File
}

interface Conversation {
  input: { for(scope: Context): Input }
  createDraftImages?(files: File[]): Attachment[]
  createDrafts?(sessionId: string, files: File[], uploadImages: boolean): Attachment[]
  draftImages?(ids: string[]): Attachment[]
  resolveDraftAttachments?(ids: string[]): Attachment[]
  releaseDraftImage?(id: string): void
  releaseDraftAttachment?(id: string): void
}

interface Services {
  slots: Slots
  sessions: Sessions
  conversation: Conversation
  locale: Observable<{ active: string }>
  uiWorkspace: { openSession?(id: string): unknown }
}

/** A Cordis context. */
export interface Context {
  root: Context
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  /** Runs `mount` whenever all these services exist. */
  inject(names: (keyof Services)[], mount: (scope: Context) => void): { dispose(): unknown }
  /** Runs `start` now, and what it returns when this context ends. */
  effect(start: () => () => void): unknown
}

let mountedIn: Context | undefined

export function bindServices(context: Context): void {
  mountedIn = context
}

export function optionalService<Name extends keyof Services>(name: Name): Services[Name] | undefined {
  return mountedIn?.get(name)
}

export function service<Name extends keyof Services>(name: Name): Services[Name] {
  const found = optionalService(name)
  if (!found) throw new Error(`DSH has no "${name}" service`)
  return found
}
