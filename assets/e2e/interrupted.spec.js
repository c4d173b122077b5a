import { test as base, expect } from './support/fixtures.js'
import { AFTER_ONE, AFTER_THREE, arm, button, contents, historySent, THREE_TURNS, tick, withdraw } from './support/rewind.js'
import { startWire } from './support/wire.js'

const FORK = /^POST \S*fork/
const ARCHIVE = /^POST \S*archive/

const test = base.extend({
  wire: async ({ dsh }, use) => {
    const wire = await startWire(dsh)
    await use(wire)
    wire.stop()
  },
  appProxy: async ({ startOwnProxy, wire }, use) => use(await startOwnProxy({ upstream: wire.url })),
})

/** Rolls three turns back to one, files included, as far as that request to DSH. */
async function rollBackUntil(request, app, wire) {
  await app.say(...THREE_TURNS)
  await app.composer.fill('half typed')
  const confirm = await arm(app, app.answer(1), 'Roll back to here')
  await tick(app.panel, 'Files').check()
  await Promise.all([wire.swallow(request), confirm.click()])
}

async function expectRolledBack(app, workspace) {
  await app.expectPrompts('one')
  expect(contents(workspace)).toEqual(AFTER_ONE)
  await expect(app.composer).toHaveValue('half typed')
  await expect.poll(() => workspace.sidebar()).toHaveLength(1)
  expect(await historySent(app, workspace)).toEqual(['one', 'next'])
}

/** Each kills its victim, and starts it again once the page has noticed. */
const CRASHES = {
  async DSH(app, dsh) {
    await dsh.control('kill')
    await expect(app.notice('DSH is not available')).toBeVisible().finally(() => dsh.control('restart'))
    await expect(app.notice('DSH is not available')).toBeHidden()
  },
  async 'the proxy'(app) {
    await app.proxy.stop('SIGKILL')
    await expect(app.notice('dsh-rollback is not answering')).toBeVisible()
    await app.proxy.restart()
    await expect(app.notice('dsh-rollback is not answering')).toBeHidden()
  },
}

for (const [victim, crash] of Object.entries(CRASHES)) {
  test(`${victim} dies before the fork: the rollback is taken back, and can be confirmed again`, async ({ app, wire, dsh, workspace }) => {
    await rollBackUntil(FORK, app, wire)
    expect(contents(workspace)).toEqual(AFTER_ONE)
    await crash(app, dsh)
    await expect(app.notice('A rewind was interrupted, and has been taken back')).toBeVisible()
    await app.expectPrompts('one', 'two', 'three')
    expect(contents(workspace)).toEqual(AFTER_THREE)
    await expect(app.panel.getByRole('alert')).toBeHidden()

    await button(app.panel, 'Roll back').click()
    await expectRolledBack(app, workspace)
    await expect(app.notice('interrupted')).toBeHidden()
  })

  test(`${victim} dies before the original is hidden: the rollback is completed`, async ({ app, wire, dsh, workspace }) => {
    await rollBackUntil(ARCHIVE, app, wire)
    await crash(app, dsh)
    await expect(app.notice('A rewind was interrupted, and has now been completed')).toBeVisible()
    await expectRolledBack(app, workspace)
  })
}

test('DSH drops its sockets in mid-turn: the turn ends in the page, and can be withdrawn', async ({ app, wire, dsh, workspace }) => {
  await app.say(THREE_TURNS[0])
  await app.send('two\nhold: dropped-sockets\nrun: echo 2 > a.txt')
  await expect.poll(async () => (await workspace.lastRequest()).prompts).toHaveLength(2)
  wire.dropSockets()
  await dsh.release('dropped-sockets')
  await expect(button(app.answer(2), 'What did this turn change?')).toHaveText('1')
  await withdraw(app, 2)
  expect(contents(workspace)).toEqual(AFTER_ONE)
})
