import type { Config, Diff, FileChange, LineCounts, Outcome, Plan, Problem, Scope, Settings, Timeline } from './types'

/** A refusal, or `offline` or `unauthorized` when the request got no further than HTTP. */
class ApiError extends Error implements Problem {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message)
  }
}

export function problemOf(error: unknown): Problem {
  return error instanceof ApiError ? error : { code: 'internal', message: error instanceof Error ? error.message : String(error) }
}

async function post<Reply>(path: string, body: object): Promise<Reply> {
  const offline = (error: unknown) => {
    throw new ApiError('offline', String(error))
  }
  const request = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) }
  const response = await fetch(path, request).catch(offline)
  if (!response.ok) throw new ApiError(response.status === 401 ? 'unauthorized' : 'unavailable', `HTTP ${response.status}`)
  const reply = (await response.json().catch(offline)) as ({ ok: true } & Reply) | ({ ok: false } & Problem)
  if (!reply.ok) throw new ApiError(reply.code, reply.message)
  return reply
}

const method =
  <Params, Reply>(name: string) =>
  (params: Params) =>
    post<Reply>('/rollback/rpc', { method: name, params })

const operation =
  <Params, Reply>(name: string) =>
  (params: Params) =>
    post<Reply>('/api/conversation-rollback', { operation: name, ...params })

interface TurnRef {
  sessionId: string
  turn: number
}

interface VersionRef {
  sessionId: string
  version: string
}

interface Confirmation {
  planId?: string
  paths?: string[]
}

interface LegacyOptions extends Confirmation {
  files: boolean
  keepSource: boolean
}

export type PreviewTarget = TurnRef | VersionRef | { undoId: string }
/** Whose diff: a plan's, or a turn's. */
export type DiffSource = { planId: string } | TurnRef

export const api = {
  timeline: method<{ sessionId: string; fromTurn?: number }, Timeline>('timeline'),
  preview: method<PreviewTarget & { scope?: Scope }, Plan>('preview'),
  changes: method<TurnRef, { files: FileChange[] }>('changes'),
  diff: method<DiffSource & { path: string }, Diff>('diff'),
  stats: method<DiffSource & { paths: string[] }, { files: ({ path: string } & LineCounts)[] }>('stats'),
  withdraw: method<TurnRef & Confirmation & { scope: Scope; keepSource: boolean }, Outcome>('withdraw'),
  switch: method<VersionRef & Confirmation & { scope: Scope }, Outcome>('switch'),
  undo: method<Confirmation & { undoId: string; scope: Scope }, Outcome>('undo'),
  getConfig: method<{ sessionId: string }, Config>('config.get'),
  updateConfig: method<{ sessionId: string; patch: Config }, Config>('config.update'),
  rollback: operation<LegacyOptions & { sessionId: string; atSeq: number }, Outcome>('rollback'),
  edit: operation<LegacyOptions & TurnRef & { text: string }, Outcome>('edit'),
  getSettings: () => operation<object, Settings>('settings.get')({}),
  updateSettings: operation<{ patch: { outline: boolean }; expectedRevision?: Settings['revision'] }, Settings>('settings.update'),
}
