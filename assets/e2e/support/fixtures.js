import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test as base, expect } from '@playwright/test'
import { App } from './app.js'
import { buildPrograms } from './processes.js'
import { startDsh, startProxy } from './servers.js'
import { Workspace } from './workspace.js'

export { expect }

const shared = { scope: 'worker', timeout: 600_000 }

export const test = base.extend({
  /** A folder for the whole run, which holds the built programs. */
  scratch: [
    async ({}, use) => {
      const dir = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-rollback-e2e-')))
      buildPrograms(dir)
      await use(dir)
      rmSync(dir, { recursive: true, force: true })
    },
    shared,
  ],

  dsh: [
    async ({ scratch }, use) => {
      const dsh = await startDsh(scratch)
      await use(dsh)
      await dsh.stop()
    },
    shared,
  ],

  /** The proxy. Playwright has a fixture of that name already. */
  server: [
    async ({ scratch, dsh }, use) => {
      const proxy = await startProxy(scratch, dsh)
      await use(proxy)
      await proxy.stop()
    },
    shared,
  ],

  /** Starts a proxy for this test alone, with the options of `startProxy`. */
  startOwnProxy: async ({ scratch, dsh }, use) => {
    let proxy
    await use(async (options) => (proxy = await startProxy(scratch, dsh, options)))
    await proxy?.stop()
  },

  workspace: async ({ scratch, dsh }, use) => {
    const dir = mkdtempSync(join(scratch, 'project-'))
    const { sessionId } = await dsh.control('session', { dir })
    await use(new Workspace(dsh, dir, sessionId))
  },

  /** The proxy that tabs go through, unless they are told another. */
  appProxy: ({ server }, use) => use(server),

  /** Opens the workspace's session in a new tab. An uncaught error in any tab fails the test. */
  openTab: async ({ context, appProxy, workspace }, use, testInfo) => {
    const errors = []
    context.on('weberror', (error) => errors.push(error.error().stack))
    await use(async (sessionId = workspace.sessionId, through = appProxy) => new App(await context.newPage(), through).open(sessionId))
    if (testInfo.status !== testInfo.expectedStatus) await testInfo.attach('proxy log', { body: appProxy.log().slice(-2000) })
    expect(errors).toEqual([])
  },

  /** A tab on the workspace's empty session. The test fails if it ends with the red bar. */
  app: async ({ openTab }, use) => {
    const app = await openTab()
    await use(app)
    expect(await app.faultBar.allTextContents()).toEqual([])
  },
})
