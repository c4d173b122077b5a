import { truncateSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/fixtures.js'
import { AFTER_ONE, arm, button, contents, historySent, rollBack, THREE_TURNS, withdraw } from './support/rewind.js'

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

test('a prompt that waits for a large checkpoint shows how far that is, and is then sent', async ({ app, workspace, server }) => {
  for (let n = 0; n < 2000; n++) {
    // Sparse files are quick to make and slow to read.
    workspace.write(`data/${n}`, String(n))
    truncateSync(join(workspace.dir, `data/${n}`), 256 << 10)
  }
  await server.slowedDuring(async () => {
    await app.send('one\nrun: rm data/7')
    await expect(app.dock).toContainText(/Saving a checkpoint before your message is sent… [1-9][\d,]* files? read/)
    expect(await workspace.requests()).toEqual([])
  })
  await expect(app.answer(1)).toBeVisible()
  await expect(app.dock).toBeHidden()
  await withdraw(app, 1)
  expect(workspace.read('data/7')).toHaveLength(256 << 10)
})

test('typing after a pause tells the proxy, once, to get ready for a prompt', async ({ context, openTab, workspace }) => {
  const views = []
  const record = (socket) => socket.url().endsWith('/rollback/events') && socket.on('framesent', ({ payload }) => views.push(JSON.parse(payload).view))
  context.on('page', (page) => page.on('websocket', record))
  const app = await openTab()
  await expect.poll(() => views.at(-1)).toBe(workspace.sessionId)
  views.length = 0
  await app.page.evaluate(() => {
    const later = Date.now() + 60_000
    Date.now = () => later
  })
  await app.composer.pressSequentially('one')
  await app.composer.press('Enter')
  await expect(app.answer(1)).toBeVisible()
  expect(views).toEqual([workspace.sessionId])
})

test('an original that has a job at work stays in the sidebar, and the page says why', async ({ app, workspace }) => {
  await app.say('one', 'job: until test -e stop; do sleep 0.1; done')
  try {
    await rollBack(app, 1)
    await expect(app.dock).toContainText('The original has unfinished work, so it stays in the sidebar')
    await app.expectPrompts('one')
    expect(await workspace.sidebar()).toHaveLength(2)
  } finally {
    workspace.write('stop', '')
  }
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
