import { once } from 'node:events'
import { connect, createServer } from 'node:net'

/** A relay between the proxy and DSH, by which a test breaks things at a known moment. */
export async function startWire(dsh) {
  const url = new URL(dsh.url)
  const target = { host: url.hostname, port: url.port }
  const sockets = new Set()
  let trap
  const relay = createServer((proxy) => {
    const upstream = connect(target)
    for (const [socket, other] of [[proxy, upstream], [upstream, proxy]]) {
      socket.on('error', () => other.destroy()).on('close', () => other.end())
    }
    sockets.add(proxy.on('close', () => sockets.delete(proxy)))
    upstream.pipe(proxy)
    proxy.on('data', (chunk) => {
      if (!trap?.request.test(chunk.toString())) return upstream.write(chunk)
      trap.resolve()
      trap = undefined
    })
  })
  await once(relay.listen(0, '127.0.0.1'), 'listening')
  url.port = relay.address().port
  return {
    url: url.href,
    /** Resolves at the next request that matches, which DSH never gets. */
    swallow: (request) => new Promise((resolve) => (trap = { request, resolve })),
    dropSockets: () => sockets.forEach((socket) => socket.destroy()),
    stop: () => relay.close(),
  }
}
