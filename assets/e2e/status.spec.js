import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/fixtures.js'
import { AFTER_ONE, arm, button, contents, historySent, THREE_TURNS } from './support/rewind.js'
import { startProxy } from './support/servers.js'

test('the page recovers when DSH is killed in mid-turn and comes back', async ({ app, workspace, dsh }) => {
  await app.say(...THREE_TURNS.slice(0, 2))
  await app.send('hold: never-released')
  await expect(button(app.prompt(1), 'Edit')).toBeDisabled()
  await expect.poll(async () => (await workspace.lastRequest()).prompts).toHaveLength(3)
  await dsh.control('kill')
  try {
    await expect(app.dock).toContainText('DSH is not available')
  } finally {
    await dsh.control('restart')
  }
  await expect(app.dock).toBeHidden()

  await (await arm(app, app.prompt(2), 'Withdraw')).click()
  await app.expectPrompts('one')
  expect(contents(workspace)).toEqual(AFTER_ONE)
  expect(await historySent(app, workspace)).toEqual(['one', 'next'])
})

test('when checkpoints fail the page says so, and chatting and rewinding the conversation go on', async ({ scratch, dsh, openTab, workspace }) => {
  const damaged = await startProxy(scratch, dsh, join(scratch, 'damaged-state'))
  try {
    rmSync(join(damaged.stateDir, 'workspaces'), { recursive: true, force: true })
    writeFileSync(join(damaged.stateDir, 'workspaces'), 'not a folder')
    const app = await openTab(workspace.sessionId, damaged)
    await app.say(...THREE_TURNS.slice(0, 2))
    await expect(app.dock).toContainText(/Checkpoints are failing.*not a directory/)
    await arm(app, app.prompt(2), 'Withdraw')
    await button(app.panel, 'Withdraw conversation only').click()
    await app.expectPrompts('one')
    expect(workspace.read('a.txt')).toBe('2\n')
  } finally {
    await damaged.stop()
  }
})

// A real checkpoint is too quick to be seen, so the proxy's messages are added to its socket.
test('a prompt that waits for its checkpoint shows progress, and a notice is shown', async ({ context, openTab, workspace }) => {
  const socket = Promise.withResolvers()
  await context.routeWebSocket('**/rollback/events', (route) => {
    route.connectToServer()
    socket.resolve(route)
  })
  const app = await openTab()
  const announce = async (message) => (await socket.promise).send(JSON.stringify(message))
  await announce({ type: 'capture', sessionId: workspace.sessionId, files: 12000, done: false })
  await expect(app.dock).toContainText('12,000 files read')
  await announce({ type: 'capture', sessionId: workspace.sessionId, files: 15000, done: true })
  await expect(app.dock).toBeHidden()
  await announce({ type: 'notice', code: 'recovered', message: '', completed: false })
  await expect(app.dock).toContainText('A rewind was interrupted, and has been taken back')
})

test('the page follows the language switch without a reload', async ({ app, dsh }) => {
  const speak = (preference) => dsh.call('settings.update', { ns: 'locale', patch: { preference } })
  await app.say('one')
  await arm(app, app.prompt(1), 'Withdraw')
  try {
    await speak('zh')
    await expect(app.panel).toContainText('撤回第 1 轮？')
    await expect(button(app.prompt(1), '编辑')).toBeVisible()
  } finally {
    await dsh.call('settings.replace', { ns: 'locale', section: {} })
  }
  await expect(app.panel).toContainText('Withdraw turn 1?')
})

test('a tab opened while DSH is down waits, and loads it by itself', async ({ page, server, dsh }) => {
  await page.goto(server.url)
  await dsh.control('kill')
  try {
    await page.reload()
    await expect(page).toHaveTitle(/Waiting for DSH/)
  } finally {
    await dsh.control('restart')
  }
  await expect(page.locator('[data-composer-seat]')).toBeVisible()
})
