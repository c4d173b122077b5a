import { expect, test } from './support/fixtures.js'
import { AFTER_ONE, AFTER_THREE, arm, button, composerImages, contents, edit, fileRow, historySent, pasteImage, rollBack, THREE_TURNS, tick } from './support/rewind.js'

test('the first click only arms, and the second rolls back', async ({ app, workspace }) => {
  await app.say(...THREE_TURNS)
  await expect(button(app.answer(3), 'Withdraw')).toBeVisible()
  await expect(button(app.answer(3), 'Roll back to here')).toHaveCount(0)

  const rollback = await arm(app, app.answer(1), 'Roll back to here')
  await expect(app.panel).toContainText('2 turns will go')
  await expect(app.panel).toContainText('These turns changed 3 files')
  await app.page.keyboard.press('Escape')
  await expect(app.panel).toBeHidden()

  await rollback.dblclick()
  await expect(app.panel).toBeVisible()
  await expect(app.panel).not.toContainText('Comparing')
  await app.prompt(1).getByText('one').click()
  await expect(app.panel).toBeHidden()
  expect(await workspace.sessions()).toHaveLength(1)

  await rollback.click()
  await rollback.dblclick()
  await app.expectPrompts('one')
  expect(await historySent(app, workspace)).toEqual(['one', 'next'])
  expect(contents(workspace)).toEqual(AFTER_THREE)
  expect(await workspace.sessions()).toHaveLength(2)
  await expect.poll(() => workspace.sidebar()).toHaveLength(1)
})

test('a rollback can take only the files, or keep the original', async ({ app, workspace }) => {
  await app.say(...THREE_TURNS)
  await arm(app, app.answer(1), 'Roll back to here')
  await tick(app.panel, 'Conversation').uncheck()
  await expect(button(app.panel, 'Restore files')).toBeDisabled()
  await tick(app.panel, 'Files').check()
  await button(app.panel, 'Restore files').click()
  await expect(app.dock).toContainText('3 files restored')
  expect(contents(workspace)).toEqual(AFTER_ONE)
  await app.expectPrompts('one', 'two', 'three')

  await arm(app, app.answer(2), 'Roll back to here')
  await tick(app.panel, 'Keep the original in the sidebar').check()
  await button(app.panel, 'Roll back').click()
  await app.expectPrompts('one', 'two')
  expect(await workspace.sidebar()).toHaveLength(2)
})

test('the title, model and permission chosen later survive a rollback', async ({ app, workspace, dsh }) => {
  const { sessionId } = workspace
  const choose = (id, model) => dsh.call('session.selectModel', { sessionId: id, provider: 'deepseek-official', model })
  await app.say('one', 'two')
  await dsh.call('session.rename', { sessionId, title: 'Renamed' })
  await dsh.control('slash', { sessionId, text: '/permission read-only' })
  await choose(sessionId, 'deepseek-v4-pro')
  // Choosing a model also makes it the default, which another session now sets back.
  const other = await dsh.control('session', { dir: workspace.dir })
  await choose(other.sessionId, 'deepseek-v4-flash')
  await app.say('three')

  await rollBack(app, 1)
  await app.say('next')
  const request = await workspace.lastRequest()
  expect(request).toMatchObject({ model: 'deepseek-v4-pro', prompts: ['one', 'next'] })
  expect((await workspace.sessions()).find((row) => row.sessionId === request.sessionId)).toMatchObject({ title: 'Renamed', permission: 'read-only' })

  const fresh = await dsh.control('session', { dir: workspace.dir })
  await dsh.control('prompt', { sessionId: fresh.sessionId, text: 'which model?' })
  expect((await workspace.lastRequest()).model).toBe('deepseek-v4-flash')
})

test('half a message survives in each tab, and the second tab follows', async ({ app, openTab, workspace }) => {
  await app.say('one', 'two')
  const second = await openTab()
  await second.composer.fill('typed in the second tab')
  await app.composer.fill('typed in the first')
  await pasteImage(app)

  await rollBack(app, 1)
  await second.expectPrompts('one')
  await expect(second.composer).toHaveValue('typed in the second tab')
  await expect(app.composer).toHaveValue('typed in the first')
  await expect(composerImages(app)).toHaveCount(1)

  await app.composer.press('Enter')
  await second.expectPrompts('one', 'typed in the first')
  await expect.poll(() => workspace.lastRequest()).toMatchObject({ prompts: ['one', 'typed in the first'], images: [0, 1] })
})

test('of two tabs that roll back at once one wins, and both show its result', async ({ context, app, openTab, workspace }) => {
  await app.say('one', 'two')
  const tabs = [app, await openTab()]
  const held = []
  await context.route('**/api/conversation-rollback', (route) => (route.request().postDataJSON().atSeq ? held.push(route) : route.continue()))
  for (const tab of tabs) await (await arm(tab, tab.answer(1), 'Roll back to here')).click()
  await expect.poll(() => held.length).toBe(2)
  const replies = await Promise.all(
    held.map(async (route) => {
      await route.continue()
      return (await route.request().response()).json()
    }),
  )
  expect(replies.map(({ code = 'won' }) => code).sort()).toEqual([expect.stringMatching(/agent-busy|nothing-to-remove/), 'won'])
  for (const tab of tabs) {
    await tab.expectPrompts('one')
    await expect(tab.dock).toContainText('Rolled back')
    await expect(tab.panel.or(tab.faultBar)).toHaveCount(0)
  }
  expect(await workspace.sessions()).toHaveLength(2)
})

test('a rollback whose reply is lost happens once, and the page follows it', async ({ app, workspace }) => {
  await app.say('one', 'two')
  await app.page.route('**/api/conversation-rollback', async (route) => {
    await route.fetch()
    await route.abort()
  })
  await rollBack(app, 1)
  expect(await historySent(app, workspace)).toEqual(['one', 'next'])
  expect(await workspace.sessions()).toHaveLength(2)
})

test('while the agent runs, the actions are disabled and say why', async ({ app, dsh }) => {
  await app.say('one')
  await app.send('hold: disabled-actions')
  for (const action of [button(app.prompt(1), 'Edit'), button(app.prompt(1), 'Withdraw'), button(app.answer(1), 'Roll back to here')]) {
    await expect(action).toBeDisabled()
    await action.click({ force: true })
    await expect(app.page.getByRole('tooltip')).toContainText('The agent is running')
  }
  await expect(app.panel.or(app.editor)).toHaveCount(0)
  await dsh.release('disabled-actions')
  await expect(button(app.prompt(1), 'Edit')).toBeEnabled()
})

test('a file mentioned in the draft keeps its folder', async ({ app, workspace }) => {
  workspace.write('docs/guide.md', 'text')
  await app.say('one', 'two')
  await app.composer.pressSequentially('read @guide')
  await app.page.getByRole('option', { name: /guide\.md/ }).click()
  await rollBack(app, 1)
  await expect(app.composer).toHaveValue(/^read @docs\/guide\.md/)
})

test("a subagent's changes count as its turn's, and its own session cannot be rewound", async ({ app }) => {
  await app.say('delegate\nsubagent: echo s > sub.txt')
  await button(app.answer(1), 'What did this turn change?').click()
  await expect(fileRow(app.panel, 'sub.txt')).toContainText('Added')
  await button(app.panel, 'Close').click()

  await app.page.getByRole('button', { name: /1 subagent/ }).click()
  await app.page.getByRole('treeitem', { name: /Run a command/ }).click()
  await app.expectPrompts('run: echo s')
  await expect(button(app.answer(1), 'Withdraw')).toHaveAccessibleDescription(/subagent's session cannot be rewound/)
  await expect(button(app.answer(1), 'Withdraw')).toBeDisabled()
})

// DSH then goes idle without logging an end for the turn.
test('a turn that is stopped before the model answers can be edited', async ({ app, workspace }) => {
  await app.say('one')
  await app.send('hold: stopped-turn')
  await expect.poll(async () => (await workspace.lastRequest()).prompts).toHaveLength(2)
  await app.page.getByRole('button', { name: /^Stop/ }).click()
  await edit(app, 2, 'better')
  expect((await workspace.lastRequest()).prompts).toEqual(['one', 'better'])
})
