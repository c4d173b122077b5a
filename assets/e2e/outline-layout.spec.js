import { expect, test } from './support/fixtures.js'
import { openShell } from './support/later-shell.js'
import { expectApart, numbered, Rail } from './support/rail.js'

/** Runs before our client, and keeps the context that DSH gives it. */
function exposeContext() {
  const loader = window.__ModuleLoader__
  const { load } = loader
  loader.load = (entry) => {
    if (entry.id !== 'conversation-rollback') return load.call(loader, entry)
    const expose = (plugin) => ({ ...plugin, apply: (context) => plugin.apply((window.dshContext = context)) })
    return load.call(loader, { ...entry, factory: (require) => expose(entry.factory(require)) })
  }
}

async function expectInsideColumn(rail) {
  await expect(async () => {
    const [column, strip, card] = await Promise.all([rail.scroller, rail.root, rail.card].map((part) => part.boundingBox()))
    const gap = column.x + column.width - strip.x - strip.width
    expect(gap).toBeGreaterThanOrEqual(0)
    expect(gap).toBeLessThan(20)
    expect(card.x).toBeGreaterThanOrEqual(column.x)
    expect(card.y).toBeGreaterThanOrEqual(column.y)
    expect(card.y + card.height).toBeLessThanOrEqual(column.y + column.height)
  }).toPass({ timeout: 20_000 })
}

test('the rail keeps to the conversation column as panels open and the window shrinks', async ({ context, openTab, workspace }) => {
  await context.route('**/plugins/conversation-rollback/client.js*', async (route) => {
    const script = await (await route.fetch()).text()
    await route.fulfill({ body: `(${exposeContext})();${script}`, contentType: 'text/javascript; charset=utf-8' })
  })
  await workspace.seed(...numbered(20))
  const app = await openTab()
  const { page } = app
  const rail = await new Rail(app).open()
  const composer = page.locator('[data-composer-seat]')
  await expectInsideColumn(rail)
  await expectApart(rail.card, page.locator('[data-chat-flow]'))
  await expectApart(rail.card, composer)

  await page.evaluate(() => window.dshContext.root.get('layout').openDetails())
  await expect.poll(async () => (await rail.scroller.boundingBox()).width).toBeLessThan(700)
  await expectInsideColumn(rail)
  await expectApart(rail.card, page.locator('[data-chat-flow]'))
  await expectApart(rail.card, composer)

  // DSH has no bottom panel of its own. Plugins add one under the column.
  await rail.scroller.evaluate((scroller) => scroller.after(Object.assign(document.createElement('div'), { style: 'flex: 0 0 250px' })))
  await expectInsideColumn(rail)
  await expectApart(rail.card, composer)

  await page.setViewportSize({ width: 360, height: 800 })
  await expectInsideColumn(rail)

  await page.getByRole('tab', { name: 'Trajectory' }).click()
  await expect(rail.root).toBeHidden()
  await page.getByRole('tab', { name: 'Chat' }).click()
  await expectInsideColumn(rail)
})

test('the rail stays clear of the one that DSH has from 0.1.2 on', async ({ page, server, workspace }) => {
  await workspace.seed(...numbered(3))
  await page.setViewportSize({ width: 1600, height: 800 })
  const rail = new Rail(await openShell(page, server, workspace, []))
  await page.addStyleTag({ content: '[data-conversation-scroll] { height: 700px; overflow: auto; --dsh-composer-side-clearance: 16px; --dsh-chat-content-width: 748px }' })
  const theirs = page.getByRole('navigation', { name: 'chat.turnNavigation.label' })
  await expect(theirs).toBeVisible()
  await expectApart(rail.root, theirs)
  await rail.tick(3).hover()
  await expectApart(rail.card, theirs)

  await rail.open()
  await expect(rail.root).toHaveAttribute('data-docked', 'true')
  await expectApart(rail.root, theirs)
  await expectApart(rail.card, theirs)
  await rail.row('prompt 1.').click()
  await expect(page.locator('[data-chat-flow-kind="user"]')).toHaveCount(3)
})
