import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { test as base, expect } from './support/fixtures.js'
import { AFTER_ONE, AFTER_THREE, arm, button, contents, historySent, THREE_TURNS, tick } from './support/rewind.js'
import { startProxy } from './support/servers.js'
import { startTripwire } from './support/tripwire.js'

const test = base.extend({
  /** Rolls three turns back to one, files included. DSH dies at that request, and is started again once the page has noticed. */
  rollBackKilledAt: async ({ scratch, dsh, openTab, workspace }, use) => {
    let tripwire, proxy
    await use(async (request) => {
      tripwire = await startTripwire(dsh, request)
      proxy = await startProxy(scratch, { ...dsh, url: tripwire.url }, mkdtempSync(join(scratch, 'interrupted-')))
      const app = await openTab(workspace.sessionId, proxy)
      await app.say(...THREE_TURNS)
      await app.composer.fill('half typed')
      const confirm = await arm(app, app.answer(1), 'Roll back to here')
      await tick(app.panel, 'Files').check()
      await confirm.click()
      await tripwire.killed
      await expect(app.dock.filter({ hasText: 'DSH is not available' })).toBeVisible().finally(() => dsh.control('restart'))
      await expect(app.dock.filter({ hasText: 'DSH is not available' })).toBeHidden()
      return app
    })
    await proxy?.stop()
    tripwire?.stop()
  },
})

test('DSH dies before it forks: nothing has changed, and the rollback can be confirmed again', async ({ rollBackKilledAt, workspace }) => {
  const app = await rollBackKilledAt(/^POST \S*fork/)
  await app.expectPrompts('one', 'two', 'three')
  expect(contents(workspace)).toEqual(AFTER_THREE)

  await button(app.panel, 'Roll back').click()
  await app.expectPrompts('one')
  expect(contents(workspace)).toEqual(AFTER_ONE)
  await expect(app.composer).toHaveValue('half typed')
  await expect.poll(() => workspace.sidebar()).toHaveLength(1)
  await expect(app.faultBar).toHaveCount(0)
})

test('DSH dies before it hides the original: the rollback is completed', async ({ rollBackKilledAt, workspace }) => {
  const app = await rollBackKilledAt(/^POST \S*archive/)
  await app.expectPrompts('one')
  expect(contents(workspace)).toEqual(AFTER_ONE)
  await expect(app.composer).toHaveValue('half typed')
  await expect.poll(() => workspace.sidebar()).toHaveLength(1)
  expect(await historySent(app, workspace)).toEqual(['one', 'next'])
  await expect(app.faultBar).toHaveCount(0)
})
