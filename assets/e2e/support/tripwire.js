import { once } from 'node:events'
import { connect, createServer } from 'node:net'

/** A relay in front of DSH that kills it in place of passing on the first request that matches. */
export async function startTripwire(dsh, request) {
  const url = new URL(dsh.url)
  const target = { host: url.hostname, port: url.port }
  const killed = Promise.withResolvers()
  let armed = true
  const relay = createServer((proxy) => {
    const upstream = connect(target)
    for (const [socket, other] of [[proxy, upstream], [upstream, proxy]]) {
      socket.on('error', () => other.destroy()).on('close', () => other.end())
    }
    upstream.pipe(proxy)
    proxy.on('data', (chunk) => {
      if (!armed || !request.test(chunk.toString())) return upstream.write(chunk)
      armed = false
      killed.resolve(dsh.control('kill'))
    })
  })
  await once(relay.listen(0, '127.0.0.1'), 'listening')
  url.port = relay.address().port
  return { url: url.href, killed: killed.promise, stop: () => relay.close() }
}
