import { expect, test } from './support/fixtures.js'
import { expectApart } from './support/rail.js'
import { arm, button, fileRow, THREE_TURNS, tick } from './support/rewind.js'

test('Enter arms, a held Enter does no more, and a second Enter acts', async ({ app, workspace }) => {
  const { keyboard } = app.page
  await app.say('one', 'two')
  await expect(button(app.answer(2), 'Withdraw')).toBeEnabled()
  await button(app.answer(1), 'Roll back to here').focus()
  await keyboard.down('Enter')
  await expect(app.panel).toContainText('Nothing to restore')
  await keyboard.down('Enter')
  await keyboard.up('Enter')

  await keyboard.press('Shift+Tab')
  await expect(button(app.panel, 'Roll back')).toBeFocused()
  await keyboard.press('Tab')
  await expect(tick(app.panel, 'Conversation')).toBeFocused()
  await keyboard.press('Escape')
  expect(await workspace.sessions()).toHaveLength(1)

  await keyboard.press('Enter')
  await expect(app.panel).toContainText('Nothing to restore')
  await keyboard.press('Enter')
  await app.expectPrompts('one')
  await button(app.dock, 'Dismiss').press('Enter')
  await expect(app.composer).toBeFocused()
})

test('the focus stays in a preview whose plan is refused', async ({ app, workspace }) => {
  await app.say(THREE_TURNS[0])
  await arm(app, app.prompt(1), 'Withdraw')
  workspace.write('a.txt', 'by hand\n')
  await button(app.panel, 'Withdraw').press('Enter')
  await expect(fileRow(app.panel, 'a.txt')).toContainText('Also changed elsewhere')
  await expect(app.panel).toBeFocused()
})

test('a long list of files gets the height of the window, clear of the second click', async ({ app }) => {
  await app.say('one', 'many\nrun: touch $(seq -f f%g.txt 40)')
  const confirm = await arm(app, app.prompt(2), 'Withdraw')
  await expect(app.panel.locator('.dsh-rb-file').nth(14)).toBeInViewport()
  await expect(app.panel).toBeInViewport({ ratio: 1 })
  await expectApart(app.panel, confirm)
  await confirm.click()
  await expect(app.dock).toContainText('40 files restored')
})

test('in a narrow window our buttons leave DSH’s timing text in sight, and clear of the next prompt', async ({ app }) => {
  await app.page.setViewportSize({ width: 480, height: 800 })
  await app.say(...THREE_TURNS.slice(0, 2))
  await expect(button(app.answer(1), 'What did this turn change?')).toBeVisible()
  const timing = app.answer(1).getByText('Ran for')
  await app.answer(1).hover()
  await expect(timing).toBeInViewport({ ratio: 1 })
  await expectApart(timing, app.prompt(2))
})
