import { expect, test } from './support/fixtures.js'
import { AFTER_ONE, AFTER_THREE, button, contents, edit, pasteImage, rollBack, startEdit, THREE_TURNS, tick } from './support/rewind.js'

test('an edit drops the later turns in place, and the model never sees the old prompt', async ({ app, workspace }) => {
  await app.say(...THREE_TURNS)
  await app.page.evaluate(() => (window.neverReloaded = true))
  const sentBefore = (await workspace.requests()).length

  const field = await startEdit(app, 2, 'second thoughts')
  await expect(app.editor).toContainText('1 later turn will go')
  await expect(app.editor).toContainText('These turns changed 3 files')
  await field.press('Control+Enter')

  await app.expectPrompts('one', 'second thoughts')
  await expect(app.answer(2)).toBeVisible()
  const sent = (await workspace.requests()).slice(sentBefore)
  expect(sent.map((request) => request.prompts)).toEqual([[THREE_TURNS[0], 'second thoughts']])
  expect(contents(workspace)).toEqual(AFTER_THREE)
  await expect.poll(async () => (await workspace.sidebar()).map((session) => session.title)).toEqual(['one'])
  expect(await app.page.evaluate(() => window.neverReloaded)).toBe(true)
})

test('an edit restores the files when asked', async ({ app, workspace }) => {
  await app.say(...THREE_TURNS)
  await startEdit(app, 2, 'again')
  await tick(app.editor, 'Files').check()
  await expect(app.editor).toContainText('3 files will be restored')
  await expect(app.editor.getByRole('textbox')).toBeInViewport({ ratio: 1 })
  await button(app.editor, 'Save and resend').dblclick()
  await app.expectPrompts('one', 'again')
  await expect(app.answer(2)).toBeVisible()
  expect(contents(workspace)).toEqual(AFTER_ONE)
  expect(await workspace.sessions()).toHaveLength(2)
})

test('the first prompt can be edited, and keeps its image', async ({ app, workspace }) => {
  await pasteImage(app)
  await app.say('what is this?')
  await edit(app, 1, 'describe it')
  expect(await workspace.lastRequest()).toMatchObject({ prompts: ['describe it'], images: [1] })
  await expect.poll(() => workspace.sidebar()).toHaveLength(1)
})

test('keys go to the input method while it composes, and Esc cancels afterwards', async ({ app, workspace }) => {
  await app.say('hello')
  const field = await startEdit(app, 1, '')
  await expect(button(app.editor, 'Save and resend')).toBeDisabled()
  const chromium = await app.page.context().newCDPSession(app.page)
  await chromium.send('Input.imeSetComposition', { text: 'nihao', selectionStart: 5, selectionEnd: 5 })
  await app.page.keyboard.press('Escape')
  await app.page.keyboard.press('Control+Enter')
  await chromium.send('Input.insertText', { text: '你好' })
  await expect(field).toHaveValue('你好')
  await expect(field).toBeEditable()

  await field.press('Escape')
  await expect(app.editor).toBeHidden()
  await expect(app.prompt(1).getByText('hello')).toBeVisible()
  await expect(button(app.prompt(1), 'Edit')).toBeFocused()
  expect(await workspace.sessions()).toHaveLength(1)
})

test('a refused edit keeps its text, and can be sent again', async ({ app, workspace, server }) => {
  await app.say('hello')
  const field = await startEdit(app, 1, 'carefully worded')
  await server.stop('SIGKILL')
  await field.press('Control+Enter')
  await expect(app.editor.getByRole('alert')).toContainText('dsh-rollback is not answering')
  await expect(app.dock).toContainText('dsh-rollback is not answering')

  await server.restart()
  await expect(app.dock).toBeHidden()
  await expect(field).toHaveValue('carefully worded')
  await button(app.editor, 'Save and resend').click()
  await expect(app.page.getByText('Done: carefully worded')).toBeVisible()
  expect((await workspace.lastRequest()).prompts).toEqual(['carefully worded'])
})

test('text being edited goes to the composer when another tab takes its prompt away', async ({ app, openTab }) => {
  await app.say('one', 'two')
  await startEdit(app, 2, 'do not lose me')
  await rollBack(await openTab(), 1)
  await app.expectPrompts('one')
  await expect(app.composer).toHaveValue('do not lose me')
})

test('the editor opens with the end of a long prompt in sight, where the caret is', async ({ app }) => {
  await app.say(`long${'\nand on'.repeat(40)}`)
  await button(app.prompt(1), 'Edit').click()
  const field = app.editor.locator('.dsh-rb-field')
  await expect(field).toBeVisible()
  await expect.poll(() => field.evaluate((box) => box.scrollTop > 0 && box.scrollHeight - box.scrollTop - box.clientHeight < 2)).toBe(true)
})

test('an edit that a queued message stands in the way of says so, and Esc still cancels', async ({ app, workspace }) => {
  await app.send('hold: queue-left-over')
  await expect.poll(() => workspace.requests()).toHaveLength(1)
  await app.send('left in the queue')
  await expect(app.composer).toHaveValue('')
  await expect(app.page.getByText('left in the queue')).toBeVisible()
  await app.page.getByRole('button', { name: /^Stop/ }).click()
  await startEdit(app, 1, 'better')
  await button(app.editor, 'Save and resend').click()
  await expect(app.editor.getByRole('alert')).toContainText('Send or remove queued messages')
  await app.page.keyboard.press('Escape')
  await expect(app.editor).toBeHidden()
})
