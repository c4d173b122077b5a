import { Store } from '../lib/store'
import type { ProxyEvent } from './types'

const FIRST_RETRY_MS = 250
const LONGEST_RETRY_MS = 3000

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

/** Keeps /rollback/events open, and tells the proxy which session is on show. */
export function connectEvents(view: Store<string | undefined>): () => void {
  let socket: WebSocket
  let retry: number | undefined
  let delay = FIRST_RETRY_MS

  const sendView = () => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ view: view.get() ?? '' }))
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
  return () => {
    unsubscribe()
    clearTimeout(retry)
    socket.onclose = null
    socket.close()
  }
}
