// Sessions, their logs and their projections, kept in the home across restarts.

import { randomUUID } from 'node:crypto'
import { EventEmitter } from 'node:events'
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { release } from './release.js'
import { Refusal } from './validate.js'

const root = join(process.env.DSH_HOME, 'standin')
const statePath = join(root, 'state.json')
mkdirSync(join(root, 'logs'), { recursive: true })

export const state = existsSync(statePath)
  ? JSON.parse(readFileSync(statePath, 'utf8'))
  : { secret: randomUUID(), workspaces: [], archived: [], images: {} }

export function saveState() {
  writeFileSync(`${statePath}.new`, JSON.stringify(state))
  renameSync(`${statePath}.new`, statePath)
}
saveState()

export const baseModel = { provider: 'deepseek-official', model: 'deepseek-v4-flash' }

/** Emits 'event' (session, event) and 'changes' (session, seq, the projections that changed). */
export const bus = new EventEmitter().setMaxListeners(0)
export const sessions = new Map()

const folds = {
  'session/title': (data) => ({ title: data.title }),
  'permission/preset': (data) => ({ permissions: { currentValue: data.preset } }),
  'plan/mode': (data) => ({ plan: { active: data.active, pending: false } }),
  'subagent/descriptor': (data, _, { seq }) => ({ subagent: { mode: data.mode, label: data.label, seq } }),
  'model/selection': (data, { modelSelection }) => ({ modelSelection: { ...modelSelection, next: data } }),
  'request/header': ({ header }) => ({ modelSelection: { lastUsed: header.config, next: header.config } }),
  'user/message': (_, __, { time }) => ({ sessionListMetadata: { blank: false, lastPromptAt: time } }),
  'step/end': (data, { sessionStats }) => ({ sessionStats: { turns: data.turn, steps: sessionStats.steps + 1 } }),
}

export class Session {
  events = []
  inbox = { 'next-turn': [], 'next-step': [] }
  live = false
  /** The AbortController of the running turn. */
  running = undefined

  constructor(header) {
    this.header = header
    this.id = header.id
    this.values = {
      title: null,
      agentPreset: header.agentPreset,
      plan: { active: false, pending: false },
      modelSelection: { lastUsed: null, next: null },
      sessionListMetadata: { blank: true, lastPromptAt: null },
      sessionStats: { turns: 0, steps: 0 },
      ...(release.inboxProjection && { inbox: this.inbox }),
    }
    sessions.set(this.id, this)
  }

  static create(meta, seed) {
    const header = { version: release.logVersion, id: `session-${randomUUID()}`, createdAt: Date.now(), agentPreset: 'standard', ...meta }
    const session = new Session(release.inboxProjection ? { ...header, isSeeded: Boolean(seed) } : { ...header, seedLength: seed?.length })
    session.live = true
    const opening = seed
      ? [...seed, { type: 'session/end-seed', seq: seed.length, time: Date.now(), data: { inherited: true } }]
      : [{ type: 'permission/preset', seq: 0, time: Date.now(), data: { preset: 'workspace-write' } }]
    session.write(session.header, ...opening)
    for (const event of opening) session.fold(event)
    return session
  }

  static find(sessionId) {
    if (!sessions.has(sessionId)) throw new Refusal('session/not-found', `session "${sessionId}" not found`, { sessionId })
    return sessions.get(sessionId)
  }

  get lastSeq() {
    return this.events.length - 1
  }

  get projections() {
    return { asOfSeq: this.lastSeq, values: this.values }
  }

  /** Starts the agent of a cold session, which leaves a mark in the log. */
  wake() {
    if (this.live) return this
    this.live = true
    const last = this.events.findLast((event) => event.type.startsWith('turn/'))
    if (last?.type === 'turn/start') this.append('turn/end', { turn: last.data.turn, reason: { kind: 'interrupted' } })
    this.append('session/end-seed', {})
    return this
  }

  append(type, data, extra) {
    const event = { type, seq: this.events.length, time: Date.now(), data, ...extra }
    this.write(event)
    const changes = this.fold(event)
    bus.emit('event', this, event)
    if (changes) bus.emit('changes', this, event.seq, changes)
    return event
  }

  splice(target, start, removedCount, inserted = []) {
    const removed = this.inbox[target].slice(start, start + removedCount)
    if (removed.length + inserted.length > 0) {
      this.append('agent/inbox/spliced', { target, start, inserted, ...(removed.length > 0 && { removedCount: removed.length }) })
    }
    return removed
  }

  write(...lines) {
    appendFileSync(join(root, 'logs', encodeURIComponent(this.id)), lines.map((line) => `${JSON.stringify(line)}\n`).join(''))
  }

  fold(event) {
    this.events.push(event)
    let changes = folds[event.type]?.(event.data, this.values, event)
    if (event.type === 'agent/inbox/spliced' && event.seq >= (this.header.seedLength ?? 0)) {
      const { target, start, removedCount = 0, inserted } = event.data
      this.inbox = { ...this.inbox, [target]: this.inbox[target].toSpliced(start, removedCount, ...inserted) }
      if (release.inboxProjection) changes = { inbox: this.inbox }
    }
    Object.assign(this.values, changes)
    return changes
  }

  /** The last messages up to a seq, with the events among them. */
  page(throughSeq, maxMessages = 50) {
    const events = this.events.slice(0, throughSeq + 1)
    const start = events.filter((event) => event.type.endsWith('/message')).at(-maxMessages)?.seq ?? 0
    return { records: events.slice(start).map((event) => ({ type: 'event', event })), hasMore: start > 0 }
  }
}

for (const name of readdirSync(join(root, 'logs'))) {
  const [header, ...events] = readFileSync(join(root, 'logs', name), 'utf8').trim().split('\n').map((line) => JSON.parse(line))
  const session = new Session(header)
  for (const event of events) session.fold(event)
}
