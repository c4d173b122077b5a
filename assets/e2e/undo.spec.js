import { expect, test } from './support/fixtures.js'
import { AFTER_ONE, AFTER_THREE, arm, button, contents, edit, fileRow, historySent, rollBack, THREE_TURNS, tick, withdraw } from './support/rewind.js'

test('Undo brings back the conversation, the files and the composer, and can be redone', async ({ app, workspace }) => {
  await app.say(...THREE_TURNS)
  await app.composer.fill('half typed')
  await withdraw(app, 2)
  await button(app.dock, 'Undo').click()
  await app.expectPrompts('one', 'two', 'three')
  await expect(app.composer).toHaveValue('half typed')
  expect(contents(workspace)).toEqual(AFTER_THREE)

  await button(app.dock, 'Redo').click()
  await app.expectPrompts('one')
  expect(contents(workspace)).toEqual(AFTER_ONE)
})

test('an undo that would replace newer work shows it first', async ({ app, workspace }) => {
  await app.say(...THREE_TURNS)
  await withdraw(app, 2)
  workspace.write('a.txt', 'newer\n')
  await button(app.dock, 'Undo').click()
  await expect(fileRow(app.panel, 'a.txt')).toContainText('Also changed elsewhere')
  await tick(app.panel, 'Restore a.txt').uncheck()
  await button(app.panel, 'Undo').click()
  await app.expectPrompts('one', 'two', 'three')
  expect(contents(workspace)).toEqual(['newer\n', 'b\n', 'c\n'])
})

test('Undo stays in the header after later turns, a restart of the proxy and a reload', async ({ app, workspace, server }) => {
  await app.say('one', 'two')
  await rollBack(app, 1)
  await app.say('later')
  await expect(app.dock).toBeHidden()
  await server.restart()
  await app.page.reload()

  const confirm = await arm(app, app.page, 'Undo the last rewind')
  await expect(app.panel.locator('.dsh-rb-turns')).toHaveText('later')
  await confirm.click()
  await app.expectPrompts('one', 'two')
  expect(await historySent(app, workspace)).toEqual(['one', 'two', 'next'])
})

test('the pager goes through the versions of a prompt', async ({ app, workspace }) => {
  const pager = app.prompt(2).getByRole('group')
  await app.say('one', 'first try', `sequel${'\nand on'.repeat(40)}`)
  await edit(app, 2, 'second try')
  await edit(app, 2, 'third try')
  await expect(pager).toContainText('3/3')
  await expect(button(pager, 'Next version')).toBeDisabled()

  await button(pager, 'Previous version').click()
  await app.expectPrompts('one', 'second try')
  await button(pager, 'Previous version').click()
  await app.expectPrompts('one', 'first try', 'sequel')
  await expect(pager).toContainText('1/3')
  await expect(pager).toBeInViewport()
  expect(await historySent(app, workspace)).toEqual(['one', 'first try', 'sequel', 'next'])
  await expect.poll(() => workspace.sidebar()).toHaveLength(1)
})

test('turns that were rolled past come back, with their files if asked', async ({ app, workspace }) => {
  await app.say(...THREE_TURNS)
  await withdraw(app, 2)
  await button(app.dock, 'Dismiss').click()
  await expect(app.dock.getByRole('group')).toContainText('2/2')
  const confirm = await arm(app, app.dock, 'Previous version')
  await expect(app.panel).toContainText('That version differs in 3 files')
  await tick(app.panel, 'Files').check()
  await confirm.click()
  await app.expectPrompts('one', 'two', 'three')
  expect(contents(workspace)).toEqual(AFTER_THREE)
})
