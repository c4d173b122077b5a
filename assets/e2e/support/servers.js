import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { postJson, start } from './processes.js'

/** The real DSH, with the scripted model of proxy/dsh/dshtest. These calls go past the proxy. */
export async function startDsh(binDir) {
  const runner = await start([join(binDir, 'serve')], /^(\{.*)$/)
  const { dshUrl, modelUrl, controlUrl, home } = JSON.parse(runner.ready)
  const control = (route, params) => postJson(`${controlUrl}/${route}`, params)
  return {
    url: dshUrl,
    home,
    /** Any route of proxy/dsh/dshtest/serve/control.go. */
    control,
    call: (method, request) => control('call', { method, request }),
    requests: async () => (await fetch(`${modelUrl}/requests`)).json(),
    release: (name) => postJson(`${modelUrl}/release/${name}`),
    stop: () => runner.stop(),
  }
}

/** The dsh-rollback binary, in front of that DSH. `under` is a command that runs it. */
export async function startProxy(binDir, dsh, { upstream = dsh.url, flags = [], under = [] } = {}) {
  const stateDir = mkdtempSync(join(binDir, 'state-'))
  const launch = (address) => {
    const args = ['--upstream', upstream, '--listen', address, '--no-open', '--dsh-home', dsh.home, '--state-dir', stateDir]
    return start([...under, join(binDir, 'dsh-rollback'), ...args, ...flags], /^dsh-rollback: (http\S+)/)
  }
  let running = await launch('127.0.0.1:0')
  const url = running.ready
  return {
    url,
    stateDir,
    log: () => running.log(),
    stop: (signal) => running.stop(signal),
    /** Starts it again on the same port. */
    async restart() {
      await running.stop()
      running = await launch(new URL(url).host)
    },
    /** Lets it run for a hundredth of the time, as on a slow machine, until `work` is done. */
    async slowedDuring(work) {
      let slow = true
      const throttling = (async () => {
        while (slow) {
          running.signal('SIGSTOP')
          await setTimeout(100)
          running.signal('SIGCONT')
          await setTimeout(1)
        }
      })()
      await work().finally(() => (slow = false))
      await throttling
    },
  }
}
