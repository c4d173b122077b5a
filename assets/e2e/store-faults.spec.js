import { randomBytes } from 'node:crypto'
import { globSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/fixtures.js'
import { arm, button, historySent, THREE_TURNS, tick, withdraw } from './support/rewind.js'

/** Only root can make a small disk. Under this limit, too, a large write fails part of the way. */
const NEARLY_FULL_DISK = { under: ['sh', '-c', 'ulimit -f 1024; exec "$@"', 'sh'] }
const TOO_MUCH = 4 << 20

test('with a full disk the page says that checkpoints fail, chatting goes on, and all is well once there is room', async ({ startOwnProxy, openTab, workspace }) => {
  workspace.write('video.mp4', randomBytes(TOO_MUCH))
  const app = await openTab(workspace.sessionId, await startOwnProxy(NEARLY_FULL_DISK))
  await app.say(...THREE_TURNS.slice(0, 2))
  await expect(app.dock).toContainText(/Checkpoints are failing.*file too large/)
  await arm(app, app.prompt(2), 'Withdraw')
  await button(app.panel, 'Withdraw conversation only').click()
  await app.expectPrompts('one')
  expect(workspace.read('a.txt')).toBe('2\n')

  rmSync(join(workspace.dir, 'video.mp4'))
  await app.say(THREE_TURNS[2])
  await expect(app.notice('Checkpoints are failing')).toBeHidden()
  await withdraw(app, 2)
  expect(workspace.read('c.txt')).toBeNull()
})

test('a restore that fills the disk changes nothing and names the file, which can then be unticked', async ({ startOwnProxy, openTab, workspace }) => {
  // It takes next to no room in the store.
  workspace.write('blank.img', Buffer.alloc(TOO_MUCH))
  const app = await openTab(workspace.sessionId, await startOwnProxy(NEARLY_FULL_DISK))
  await app.say('one\nrun: rm blank.img; echo 1 > a.txt')
  const confirm = await arm(app, app.prompt(1), 'Withdraw')
  await confirm.click()
  await expect(app.panel.getByRole('alert')).toContainText(/A file could not be written, so nothing was changed.*blank\.img/)
  expect([workspace.read('a.txt'), workspace.read('blank.img')]).toEqual(['1\n', null])
  expect(await workspace.sidebar()).toHaveLength(1)

  await tick(app.panel, 'Restore blank.img').uncheck()
  await confirm.click()
  await app.expectPrompts()
  expect(workspace.read('a.txt')).toBeNull()
})

test('with damaged packs only the conversation is offered, and later turns have whole checkpoints', async ({ startOwnProxy, openTab, workspace }) => {
  const proxy = await startOwnProxy()
  const app = await openTab(workspace.sessionId, proxy)
  await app.say(...THREE_TURNS.slice(0, 2))
  await expect(button(app.answer(2), 'What did this turn change?')).toBeVisible()
  for (const pack of globSync(join(proxy.stateDir, 'workspaces/*/packs/*'))) writeFileSync(pack, Buffer.alloc(statSync(pack).size))

  await arm(app, app.prompt(2), 'Withdraw')
  await expect(app.panel).toContainText('no usable checkpoint')
  await button(app.panel, 'Withdraw conversation only').click()
  await app.expectPrompts('one')
  expect(workspace.read('a.txt')).toBe('2\n')
  expect(await historySent(app, workspace)).toEqual(['one', 'next'])

  await app.say('again\nrun: echo 3 > a.txt')
  await withdraw(app, 3)
  expect(workspace.read('a.txt')).toBe('2\n')
})
