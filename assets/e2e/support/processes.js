import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'

export const repository = join(import.meta.dirname, '..', '..', '..')

/** Builds the proxy and the DSH runner into `dir`. */
export function buildPrograms(dir) {
  execFileSync('go', ['build', '-o', dir, './cmd/dsh-rollback', './proxy/dsh/dshtest/serve'], { cwd: repository })
}

/** Starts a program, and waits for the line by which it says that it is ready. */
export async function start([program, ...args], readyLine) {
  const child = spawn(program, args)
  const exited = once(child, 'exit')
  let log = ''
  child.stderr.on('data', (chunk) => (log += chunk))
  for await (const line of createInterface({ input: child.stdout })) {
    const ready = readyLine.exec(line)
    if (!ready) continue
    child.stdout.resume()
    const stop = async (signal = 'SIGTERM') => {
      child.kill(signal)
      await exited
    }
    return { ready: ready[1], stop, signal: (name) => child.kill(name), log: () => log }
  }
  throw new Error(`${program} ended before it was ready:\n${log}`)
}

export async function postJson(url, body = {}) {
  const response = await fetch(url, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) })
  const text = await response.text()
  if (!response.ok) throw new Error(`${url}: ${response.status} ${text}`)
  return text && JSON.parse(text)
}
