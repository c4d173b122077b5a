import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/fixtures.js'
import { listenersOn } from './support/listeners.js'
import { repository } from './support/processes.js'
import { numbered, openSettings, PIN_KEY, Rail, SHORTCUT } from './support/rail.js'
import { rollBack } from './support/rewind.js'

test('a rail that cannot mount shows the red bar, and rollback still works', async ({ context, openTab, workspace }) => {
  await context.addInitScript((key) => {
    const { getItem } = Storage.prototype
    Storage.prototype.getItem = function (name) {
      if (name === key) throw new Error('no pin here')
      return getItem.call(this, name)
    }
  }, PIN_KEY)
  await workspace.seed('one', 'two')
  const app = await openTab()
  await expect(app.faultBar).toHaveText('dsh-rollback: "outline" has stopped working: no pin here')
  const { x, y, height } = await app.faultBar.boundingBox()
  expect([x, app.page.viewportSize().height - y - height]).toEqual([12, 12])
  await rollBack(app, 1)
  await app.expectPrompts('one')
  await expect(new Rail(app).root).toHaveCount(0)
})

test('the rail and the notices work when the rollback actions cannot mount', async ({ context, openTab, workspace, server }) => {
  await context.addInitScript(() => {
    const listen = window.addEventListener
    window.addEventListener = (type, ...rest) => {
      if (type === 'beforeunload') throw new Error('no unloading here')
      listen(type, ...rest)
    }
  })
  await workspace.seed(...numbered(8))
  const app = await openTab()
  await expect(app.faultBar).toHaveText('dsh-rollback: "rewind" has stopped working: no unloading here')
  const rail = await new Rail(app).open()
  await rail.row('prompt 2.').click()
  await rail.expectAtTop(app.prompt(2))
  await expect(rail.row('prompt 2.').getByRole('button')).toHaveCount(1)
  await expect(app.page.locator('.dsh-rb-seat')).toHaveCount(0)
  await server.stop()
  await expect(app.dock).toContainText('dsh-rollback is not answering').finally(() => server.restart())
})

test('ten edits of the source reload the rail, and leave one copy of everything', async ({ scratch, startOwnProxy, openTab, workspace }) => {
  const copy = join(scratch, 'checkout')
  for (const path of ['go.mod', 'go.sum', 'assets']) {
    cpSync(join(repository, path), join(copy, path), { recursive: true, filter: (source) => !/node_modules|test-results/.test(source) })
  }
  const messages = join(copy, 'assets/client/outline/messages.ts')
  const source = readFileSync(messages, 'utf8')
  const proxy = await startOwnProxy({ flags: ['--dev-client', join(copy, 'assets')] })
  await workspace.seed('one', 'two')
  const app = await openTab(workspace.sessionId, proxy)
  const { page } = app
  const rail = await new Rail(app).open()
  const census = async () => ({
    styles: await page.locator('style[data-plugin="conversation-rollback"]').count(),
    rails: await rail.root.count(),
    pins: await rail.pins.count(),
    buttons: await page.getByRole('button').count(),
    onWindow: await listenersOn(page, 'window'),
    onScroller: await listenersOn(page, 'document.querySelector("[data-conversation-scroll]")'),
    loadedAt: await page.evaluate(() => performance.timeOrigin),
  })
  const before = await census()
  expect(before).toMatchObject({ rails: 1, pins: 2 })

  for (let edits = 1; edits <= 10; edits++) {
    writeFileSync(messages, source.replace('Search prompts', `Search ${edits}`))
    await expect(rail.search).toHaveAttribute('placeholder', `Search ${edits}`, { timeout: 60_000 })
  }
  await expect.poll(census).toEqual(before)
  await page.keyboard.press(SHORTCUT)
  await expect(rail.card).toBeHidden()
  await expect(rail.scroller).toHaveCSS('padding-right', '0px')
  await openSettings(page)
  await expect(page.locator('.dsh-toc-setting')).toHaveCount(2)
  await expect(app.faultBar).toHaveCount(0)
})
