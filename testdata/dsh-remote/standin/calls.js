// The unary endpoints. Each takes the call's args.

import { randomUUID } from 'node:crypto'
import { realpathSync } from 'node:fs'
import { basename } from 'node:path'
import { send } from './agent.js'
import { release } from './release.js'
import { baseModel, saveState, Session, sessions, state } from './store.js'
import { expectKeys, Refusal } from './validate.js'

const accepted = { accepted: true }
const presets = ['read-only', 'workspace-write', 'danger-full-access']
const subagentRefusal = () => new Refusal('session/agent-busy', 'a subagent needs its parent in the address', { reason: 'subagent' })

function agent(sessionId) {
  const session = Session.find(sessionId)
  if (session.header.origin === 'subagent') throw subagentRefusal()
  return session.wake()
}

/** Finds a session without waking it. */
export function addressed(address) {
  const session = Session.find(address.sessionId ?? address.childSessionId)
  if (address.kind === 'session') {
    if (session.header.origin === 'subagent') throw subagentRefusal()
  } else if (session.header.parentSession !== address.parentSessionId || session.values.subagent?.mode !== address.mode) {
    throw new Refusal('subagent/unauthorized', 'wrong parent or mode', { childSessionId: session.id })
  }
  return session
}

function workspace(workspaceId) {
  const found = state.workspaces.find((each) => each.workspaceId === workspaceId)
  if (!found) throw new Refusal('workspace/not-found', `workspace "${workspaceId}" not found`, { workspaceId })
  return found
}

function attach(place, session) {
  if (place && !place.sessionIds.includes(session.id)) place.sessionIds.unshift(session.id)
  saveState()
  return { sessionId: session.id }
}

function storeImage({ mediaType, data, name }) {
  const attachment = { attachmentId: randomUUID(), mediaType, bytes: Buffer.from(data, 'base64').length, width: 1, height: 1, name }
  state.images[attachment.attachmentId] = { attachment, data }
  saveState()
  return { type: 'image', attachment }
}

function saveDefaultModel(model) {
  state.defaultModel = model
  saveState()
}

const commands = {
  '/permission': (session, preset) => presets.includes(preset) && session.append('permission/preset', { preset }),
  '/plan': (session, word) => session.append('plan/mode', { active: word !== 'off' }),
}

export const calls = {
  'session/canOpenWorkspacePath': () => false,

  'session/list': () => ({
    items: [...sessions.values()]
      .map(({ id, header, values, running, projections }) => ({
        sessionId: id,
        updatedAt: values.sessionListMetadata.lastPromptAt ?? header.createdAt,
        running: Boolean(running),
        blank: values.sessionListMetadata.blank,
        cwd: header.cwd,
        parentSessionId: header.parentSession,
        origin: header.origin,
        projections,
      }))
      .sort((a, b) => b.updatedAt - a.updatedAt),
  }),

  'session/create'({ request: { workspaceId, cwd, sessionId, agentPreset } }) {
    if (workspaceId && cwd) throw new Refusal('gateway/bad-request', 'a workspace or a cwd, not both')
    const place = workspaceId && workspace(workspaceId)
    const meta = { cwd: place?.path ?? cwd ?? process.cwd(), ...(sessionId && { id: sessionId }), ...(agentPreset && { agentPreset }) }
    return attach(place, sessions.get(sessionId) ?? Session.create(meta))
  },

  'session/page'({ request: { address, throughSeq, beforeSeq = Infinity, maxMessages } }) {
    const session = addressed(address)
    if (throughSeq > session.lastSeq) throw new Refusal('gateway/bad-request', release.pastTheEnd(throughSeq, session.lastSeq))
    return session.page(Math.min(throughSeq, beforeSeq - 1), maxMessages)
  },

  'session/fork'({ request: { sessionId, atSeq } }) {
    const { events, header } = Session.find(sessionId)
    const ends = events.filter((event) => event.type === 'turn/end')
    let boundary = ends.at(-1)
    if (atSeq < events.length) boundary = release.exactFork ? events[atSeq] : ends.find((event) => event.seq >= atSeq)
    if (!boundary) throw new Refusal('session/fork-unavailable', 'no completed turn to fork from', { sessionId })
    const nextTurn = events.find((event) => event.type === 'turn/start' && event.seq > boundary.seq)
    const seed = events.slice(0, release.exactFork ? boundary.seq + 1 : nextTurn?.seq)
    const child = Session.create({ cwd: header.cwd, agentPreset: header.agentPreset, parentSession: sessionId }, seed)
    return attach(state.workspaces.find((each) => each.sessionIds.includes(sessionId)), child)
  },

  'session/prompt'({ request: { requestId, sessionId, mode, content, clientTimeZone } }) {
    const session = agent(sessionId)
    const seen = session.events.some(({ data }) => data.inserted?.some((message) => message.source.rpcId === requestId))
    if (seen) return accepted
    const stored = content.map((part) => (part.type === 'image' ? storeImage(part) : part))
    void send(session, stored, { kind: 'user', rpcId: requestId, clientTimeZone }, mode)
    return accepted
  },

  'session/cancel'({ request }) {
    Session.find(request.sessionId).running?.abort()
    return accepted
  },

  'session/updateQueue'({ request: { sessionId, itemId, action } }) {
    if (action.kind !== 'remove') throw new Error(`the stand-in cannot ${action.kind} a queued message`)
    const session = sessions.get(sessionId)
    for (const [target, queue] of Object.entries(session?.live ? session.inbox : {})) {
      const index = queue.findIndex((message) => message.id === itemId)
      if (index < 0) continue
      session.splice(target, index, 1)
      return accepted
    }
    throw new Refusal('session/queue-item-not-found', 'queued item is no longer pending', { itemId })
  },

  'session/rename': ({ request: { sessionId, title } }) => ({ title, seq: agent(sessionId).append('session/title', { title }).seq }),

  'session/selectModel'({ request: { sessionId, ...selected } }) {
    agent(sessionId).append('model/selection', selected)
    if (release.savesDefaultLater) setTimeout(saveDefaultModel, 30, selected)
    else saveDefaultModel(selected)
    return { selected }
  },

  'session/attachment'({ request }) {
    const id = release.wholeAttachmentReference ? request.attachment?.attachmentId : request.attachmentId
    if (!id) throw new Refusal('gateway/input-invalid', 'wire field "request" failed boundary validation')
    if (!JSON.stringify(Session.find(request.sessionId).events).includes(id)) {
      throw new Refusal('session/attachment-invalid', 'the session does not mention this image', { reason: 'ATTACHMENT_NOT_REFERENCED' })
    }
    return state.images[id]
  },

  'commands/execute'(args) {
    expectKeys(args, ['agentId', 'line', release.commandAttachments])
    const session = agent(args.agentId)
    const [name, argument] = args.line.split(' ')
    if (!commands[name]) return undefined
    session.append('command/run', { name: name.slice(1) })
    return { commandId: randomUUID(), result: { kind: commands[name](session, argument) ? 'success' : 'error', text: args.line } }
  },

  'workspace/create'({ request }) {
    const path = realpathSync(request.path)
    const known = state.workspaces.find((each) => each.path === path)
    if (known) return { workspace: known, created: false }
    const now = new Date().toISOString()
    state.workspaces.unshift({ workspaceId: randomUUID(), path, title: basename(path), sessionIds: [], createdAt: now, updatedAt: now })
    saveState()
    return { workspace: state.workspaces[0], created: true }
  },

  'workspace/insertSessionBefore'({ request: { workspaceId, sessionId, beforeSessionId } }) {
    const place = workspace(workspaceId)
    const others = place.sessionIds.filter((id) => id !== sessionId)
    const index = beforeSessionId ? others.indexOf(beforeSessionId) : others.length
    if (index < 0 || !place.sessionIds.includes(sessionId)) throw new Refusal('workspace/move-invalid', 'not in this workspace')
    place.sessionIds = others.toSpliced(index, 0, sessionId)
    saveState()
    return { workspace: place }
  },

  'workspace/archiveSession'({ request }) {
    const session = Session.find(request.sessionId)
    if (release.archivesOnlyIdle && session.running) throw new Refusal('workspace/session-active', 'the session is active')
    state.archived = [...new Set([...state.archived, session.id])]
    saveState()
    return { archivedSessionIds: state.archived }
  },

  'settings/describe'(args) {
    expectKeys(args, [])
    const section = { ns: 'agent-default-model', value: { ...baseModel, ...state.defaultModel }, base: baseModel, user: state.defaultModel }
    return { writable: true, hasDocument: true, namespaces: [section] }
  },

  'settings/replace'(args) {
    expectKeys(args, ['ns', 'section'])
    if (args.ns !== 'agent-default-model') throw new Refusal('settings/rejected', 'no such namespace', { ns: args.ns })
    saveDefaultModel(args.section)
    return { ns: args.ns }
  },
}
