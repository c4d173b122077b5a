import { expect, test } from './support/fixtures.js'
import { openShell } from './support/later-shell.js'
import { arm, button } from './support/rewind.js'

/** What each version adds: uiWorkspace.openSession, attachments in place of images, and sessions that exist only while retained. */
const SHAPES = {
  '0.1.2': [],
  '0.1.5': ['uiWorkspace', 'attachments'],
  '0.1.7 and 0.2': ['uiWorkspace', 'attachments', 'retention'],
}

const labelsIn = (row) => row.getByRole('button').evaluateAll((buttons) => buttons.map((element) => element.ariaLabel))

for (const [version, features] of Object.entries(SHAPES)) {
  test(`the client works with the page and services of DSH ${version}`, async ({ page, server, workspace, dsh }) => {
    await workspace.seed('one')
    await dsh.control('prompt', { sessionId: workspace.sessionId, text: 'two', images: 1 })
    await workspace.seed('three')
    const app = await openShell(page, server, workspace, features)

    await app.expectPrompts('two', 'three')
    await expect.poll(() => labelsIn(app.prompt(1))).toEqual(['copy', 'Edit', 'Withdraw'])
    expect(await labelsIn(app.answer(2))).toEqual(['copy', 'Withdraw', 'Roll back to here', 'message.branch'])

    await button(app.prompt(1), 'Edit').click({ force: true })
    await expect(app.editor.getByRole('textbox')).toHaveValue('two')
    await expect(button(app.prompt(1), 'copy')).toBeHidden()
    await page.keyboard.press('Escape')

    await page.evaluate(() => (window.shell.draft(window.shell.current).text = 'half typed'))
    await (await arm(app, app.prompt(1), 'Withdraw')).click()
    await app.expectPrompts('one')
    await expect(app.dock).toContainText('Withdrawn')
    const composer = () =>
      page.evaluate(() => {
        const { text, ids } = window.shell.draft(window.shell.current)
        return { text, files: ids.map((id) => window.shell.files[id].type) }
      })
    await expect.poll(composer).toEqual({ text: 'two\n\nhalf typed', files: ['image/png'] })

    await button(app.dock, 'Undo').click()
    await app.expectPrompts('two', 'three')
    await expect.poll(composer).toEqual({ text: 'half typed', files: [] })
    await expect(app.faultBar).toHaveCount(0)
  })
}

test('another conversation in a side panel gets no buttons', async ({ page, server, workspace }) => {
  await workspace.seed('one', 'two')
  await openShell(page, server, workspace, [...SHAPES['0.1.7 and 0.2'], 'sidePanel'])
  await expect(button(page, 'Roll back to here')).toHaveCount(1)
  await expect(page.locator('aside [data-turn-tail]')).toHaveCount(2)
  await expect(page.locator('aside .dsh-rb-seat')).toHaveCount(0)
})
