import { expect, test } from './support/fixtures.js'
import { listenersOn } from './support/listeners.js'
import { button, rollBack } from './support/rewind.js'

const CLIENT = '**/plugins/conversation-rollback/client.js*'

test('DSH boots and chats when the client cannot load at all', async ({ context, openTab, workspace }) => {
  await context.route(CLIENT, async (route) => {
    const script = await (await route.fetch()).text()
    const broken = script.replaceAll('"react"', '"no-such-module"')
    expect(broken).not.toEqual(script)
    await route.fulfill({ body: broken, contentType: 'text/javascript; charset=utf-8' })
  })
  const app = await openTab()
  await app.say('hello')
  expect((await workspace.lastRequest()).prompts).toEqual(['hello'])
})

/** Lets a test send DSH's own hot reload its frame. */
function instrument() {
  window.EventSource = class extends EventSource {
    constructor(...args) {
      super(...args)
      window.pluginEvents = this
    }
  }
  window.rebuild = () => {
    const data = JSON.stringify({ type: 'rebuilt', id: 'conversation-rollback', rev: crypto.randomUUID() })
    window.pluginEvents.dispatchEvent(new MessageEvent('message', { data }))
  }
}

const styleIds = (page) => page.locator('style[data-plugin="conversation-rollback"]').evaluateAll((tags) => tags.map((tag) => tag.dataset.pluginCss).sort())

test('ten hot reloads leave one copy of each style, button, listener and socket', async ({ context, openTab }) => {
  await context.addInitScript(instrument)
  const sockets = []
  context.on('page', (page) => page.on('websocket', (socket) => socket.url().endsWith('/rollback/events') && sockets.push(socket)))
  const app = await openTab()
  await app.say('one', 'two')
  await expect(button(app.answer(2), 'Withdraw')).toBeEnabled()
  const census = async () => ({
    styles: await styleIds(app.page),
    seats: await app.page.locator('.dsh-rb-seat').count(),
    buttons: await app.page.getByRole('button').count(),
    listeners: await listenersOn(app.page, 'window'),
    sockets: sockets.filter((socket) => !socket.isClosed()).length,
  })
  const before = await census()
  expect(before).toMatchObject({ seats: 4, sockets: 1, styles: expect.arrayContaining(['conversation-rollback/rewind.css']) })

  for (let reloads = 1; reloads <= 10; reloads++) {
    await app.page.evaluate(() => window.rebuild())
    await expect.poll(() => sockets.length).toBe(reloads + 1)
  }
  await expect.poll(census).toEqual(before)
  await rollBack(app, 1)
  await expect(app.faultBar).toHaveCount(0)
})

test('the client and its styles stay when DSH unloads its entry', async ({ context, openTab }) => {
  await context.addInitScript(instrument)
  const app = await openTab()
  await app.say('one', 'two')
  const styles = await styleIds(app.page)
  // Reloading into an empty plugin is the unloading that a graph frame causes from DSH 0.1.6 on.
  const empty = `__ModuleLoader__.load({ id: 'conversation-rollback', factory: () => ({ apply() { window.unloaded = true } }) })`
  await context.route(CLIENT, (route) => route.fulfill({ body: empty, contentType: 'text/javascript' }))
  await app.page.evaluate(() => window.rebuild())
  await app.page.waitForFunction(() => window.unloaded)
  expect(await styleIds(app.page)).toEqual(styles)
  await rollBack(app, 1)
  await app.expectPrompts('one')
})
