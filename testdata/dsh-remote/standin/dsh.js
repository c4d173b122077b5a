#!/usr/bin/env node
// A stand-in for `dsh web` from 0.1.2 on, of which no whole release can be installed.
// It has the protocol and its awkward behaviours, but no UI and no sandbox.

import { createHash, createHmac, randomBytes } from 'node:crypto'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { parseArgs } from 'node:util'
import { gzipSync } from 'node:zlib'
import { WebSocketServer } from 'ws'
import { calls } from './calls.js'
import { missing } from './release.js'
import { sessions, state } from './store.js'
import { serveStreams } from './streams.js'
import { checkReply, checkRequest, fault, toWire } from './validate.js'

const { values: flags } = parseArgs({ options: { port: { type: 'string', default: '0' }, 'no-open': { type: 'boolean' } }, allowPositionals: true })
const token = randomBytes(32).toString('base64url')

const entries = ['modules', 'connection', 'locale', 'ui-layout', 'ui-conversation', 'ui-chat', 'ui-workspace'].map((name) => ({
  id: `@deepseek-ai/dsh-client-${name}`,
  url: `/plugins/??@deepseek-ai/dsh-client-${name}/client.js&rev=1`,
  rev: '1',
}))
const batch = (phase, members) => {
  const ids = members.map(({ id }) => id)
  return { phase, url: `/plugins/??${ids.map((id) => `${id}/client.js`)}&rev=1`, rev: '1', entries: ids }
}
const graph = { rev: '1', entries, batches: [batch('bootstrap', entries.slice(0, 1)), batch('application', entries.slice(1))] }
const index = `<!doctype html><html><head><script>globalThis["__DSH_BOOT__"] = ${JSON.stringify(graph)}</script></head><body><div id="root"></div></body></html>`

/** The cookie is valid only under the Host for which it was made, and outlives a restart. */
function cookieFor(host) {
  const signature = createHmac('sha256', state.secret).update(host).digest('base64url')
  return `dsh-auth-${createHash('sha256').update(host).digest('base64url')}=v1.${Buffer.from(host).toString('base64url')}.${signature}`
}

function signedIn({ headers }) {
  return headers.cookie?.split(/;\s*/).includes(cookieFor(headers.host))
}

function rejection(request) {
  const { host, origin, 'sec-fetch-site': site } = request.headers
  const trusted = /^(127\.0\.0\.1|localhost|\[::1\]):/.test(host) && site !== 'cross-site' && (!origin || URL.parse(origin)?.host === host)
  if (!trusted) return 403
  return signedIn(request) ? undefined : 401
}

async function call(request, endpoint) {
  if (request.method !== 'POST' || !Object.hasOwn(calls, endpoint) || missing.has(endpoint)) return [404, 'not found']
  if (request.headers['content-type'] !== 'application/json') return [415, 'unsupported media type']
  const { type, rpcId, method, payload } = await json(request)
  if (type !== 'client-request' || method !== endpoint || !rpcId) fault(`envelope of ${endpoint}`)
  let result
  try {
    checkRequest(endpoint, payload)
    result = { ok: true, value: checkReply(endpoint, calls[endpoint](payload.args)) }
  } catch (error) {
    result = { ok: false, error: toWire(error) }
  }
  return [200, JSON.stringify({ type: 'server-response', rpcId, result }), { 'content-type': 'application/json' }]
}

async function route(request) {
  const url = new URL(request.url, 'http://dsh')
  if (url.pathname.startsWith('/api/')) {
    const status = rejection(request)
    if (status) return [status, status === 401 ? 'unauthorized' : 'forbidden']
    const endpoint = url.pathname.slice('/api/'.length)
    if (endpoint === 'session.export' && !missing.has(endpoint)) return [sessions.has(url.searchParams.get('sessionId')) ? 200 : 404, '']
    return call(request, endpoint)
  }
  if (url.pathname !== '/') return [404, 'not found']
  if (url.searchParams.get('token') === token) {
    return [303, '', { location: '/', 'set-cookie': `${cookieFor(request.headers.host)}; Max-Age=2592000; Path=/; HttpOnly; SameSite=Strict` }]
  }
  return signedIn(request) ? [200, index, { 'content-type': 'text/html; charset=utf-8' }] : [401, 'authentication required']
}

const server = createServer(async (request, response) => {
  const [status, body, headers] = await route(request).catch(() => [400, 'bad request'])
  const gzip = body.length >= 1024 && request.headers['accept-encoding']?.includes('gzip')
  response.writeHead(status, { 'content-type': 'text/plain', ...headers, ...(gzip && { 'content-encoding': 'gzip' }) })
  response.end(gzip ? gzipSync(body) : body)
})

const sockets = new WebSocketServer({ noServer: true })
server.on('upgrade', (request, socket, head) => {
  if (request.url !== '/api/remote.mux') return socket.destroy()
  const status = rejection(request)
  if (status) return socket.end(`HTTP/1.1 ${status} Refused\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`)
  sockets.handleUpgrade(request, socket, head, serveStreams)
})

server.listen(Number(flags.port), '127.0.0.1', () => console.log(`dsh web: http://127.0.0.1:${server.address().port}/?token=${token}`))
