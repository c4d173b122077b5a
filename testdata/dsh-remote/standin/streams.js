// The streaming endpoints, and the WebSocket that carries them.

import { addressed } from './calls.js'
import { missing, release } from './release.js'
import { bus, sessions, state } from './store.js'
import { checkReply, checkRequest, expectKeys, fault, Refusal, toWire } from './validate.js'

// DSH pings every 2 s, and drops the socket after two missed pongs.
const pingInterval = 2000

function listen(name, listener) {
  bus.on(name, listener)
  return () => bus.off(name, listener)
}

function queueItems({ inbox }) {
  const item = (placement) => ({ id, content }) => ({ id, placement, message: { id, content } })
  return [...inbox['next-turn'].map(item('queued')), ...inbox['next-step'].map(item('steering'))]
}

/** Each sends its first item at once, and may return a function that ends it. */
const streams = {
  'workspace/follow'(_, emit) {
    emit({ type: 'baseline', value: { items: state.workspaces, archivedSessionIds: state.archived } })
  },

  'session/follow'({ request }, emit) {
    const session = addressed(request.address)
    const { header, lastSeq: cursor, projections } = session
    emit({ type: 'snapshot', header, cursor, ...session.page(cursor, request.maxMessages), projections })
    const stop = listen('event', (source, event) => source === session && emit({ type: 'event', event }))
    if (release.followWakes && request.address.kind === 'session') session.wake()
    return stop
  },

  'session/control'(_, emit) {
    const live = [...sessions.values()].filter((session) => session.live)
    const each = (view) => Object.fromEntries(live.map((session) => [session.id, view(session)]))
    const queues = release.queuesInControl && { queues: each(queueItems), jobs: each(() => []) }
    emit({ type: 'baseline', value: { projections: each((session) => session.projections), ...queues } })
    return listen('changes', ({ id: sessionId }, seq, changed) => {
      const changes = Object.entries(changed)
      if (release.batchedProjections) emit({ type: 'projection', sessionId, seq, changes: changes.map(([key, val]) => ({ key, val })) })
      else for (const [key, value] of changes) emit({ type: 'projection', sessionId, seq, key, value })
    })
  },

  $events() {
    fault('a subscriber to $events is asked for every approval')
  },
}

export function serveStreams(socket) {
  const open = new Map()
  const post = (frame) => socket.send(JSON.stringify(frame))

  function start({ streamId, endpoint, payload }) {
    try {
      if (!streams[endpoint] || missing.has(endpoint)) throw new Refusal('gateway/invocation-unavailable', `no endpoint ${endpoint}`)
      checkRequest(endpoint, payload)
      open.set(streamId, streams[endpoint](payload.args, (value) => post({ type: 'item', streamId, value: checkReply(endpoint, value) })))
    } catch (error) {
      post({ type: 'error', streamId, error: toWire(error) })
    }
  }

  socket.on('message', (data, binary) => {
    try {
      const frame = JSON.parse(data)
      expectKeys(frame, frame.type === 'open' ? ['type', 'streamId', 'endpoint', 'payload'] : ['type', 'streamId'])
      if (binary || (frame.type === 'open' && open.has(frame.streamId))) throw new Error('binary, or a duplicate id')
      if (frame.type === 'open') return start(frame)
      open.get(frame.streamId)?.()
      open.delete(frame.streamId)
    } catch (error) {
      fault(`frame ${data}: ${error.message}`)
      socket.close(1008)
    }
  })

  let missed = 0
  const pings = setInterval(() => (missed++ < 2 ? socket.ping() : socket.terminate()), pingInterval)
  socket.on('pong', () => (missed = 0))
  socket.on('error', () => socket.terminate())
  socket.on('close', () => {
    clearInterval(pings)
    for (const stop of open.values()) stop?.()
  })
}
