import { Store } from '../lib/store'
import type { ProxyEvent } from './types'

const FIRST_RETRY_MS = 250
const LONGEST_RETRY_MS = 3000
/** The proxy frees a workspace's caches after 30 seconds without use. */
const REMIND_AFTER_MS = 20_000

/** The proxy keeps no backlog, so whoever follows events refetches when this becomes `open`. */
export const connection = new Store<'connecting' | 'open' | 'lost'>('connecting')

const listeners = new Set<(event: ProxyEvent) => void>()

export function onEvent<Type extends ProxyEvent['type']>(
  type: Type,
  handle: (event: Extract<ProxyEvent, { type: Type }>) => void,
): () => void {
  const listener = (event: ProxyEvent) => {
    if (event.type === type) handle(event as Extract<ProxyEvent, { type: Type }>)
  }
  listeners.add(listener)
  return () => listeners.delete(listener)
}

export function onConnected(handle: () => void): () => void {
  return connection.subscribe(() => {
    if (connection.get() === 'open') handle()
  })
}

/**
 * Keeps /rollback/events open, and tells the proxy which session is on show. It
 * says so again while the user types, so that the next checkpoint is quick.
 */
export function connectEvents(view: Store<string | undefined>): () => void {
  let socket: WebSocket
  let retry: number | undefined
  let delay = FIRST_RETRY_MS
  let viewSentAt = 0

  const sendView = () => {
    viewSentAt = Date.now()
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ view: view.get() ?? '' }))
  }
  const remind = () => {
    if (Date.now() - viewSentAt >= REMIND_AFTER_MS) sendView()
  }

  function connect(): void {
    socket = new WebSocket(`${location.origin.replace(/^http/, 'ws')}/rollback/events`)
    socket.onopen = () => {
      delay = FIRST_RETRY_MS
      sendView()
      connection.set('open')
    }
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const event = JSON.parse(data) as ProxyEvent
      for (const listener of [...listeners]) listener(event)
    }
    socket.onclose = () => {
      connection.set('lost')
      retry = setTimeout(connect, delay)
      delay = Math.min(delay * 2, LONGEST_RETRY_MS)
    }
  }

  connect()
  const unsubscribe = view.subscribe(sendView)
  addEventListener('beforeinput', remind, { capture: true })
  return () => {
    unsubscribe()
    removeEventListener('beforeinput', remind, { capture: true })
    clearTimeout(retry)
    socket.onclose = null
    socket.close()
  }
}
