import { execFileSync } from 'node:child_process'
import { expect, test } from './support/fixtures.js'
import { AFTER_ONE, arm, button, composerImages, contents, fileRow, historySent, pasteImage, THREE_TURNS, tick, withdraw } from './support/rewind.js'

test('a withdrawal restores the files, returns the prompt above the draft, and keeps the source', async ({ app, workspace }) => {
  await app.say(...THREE_TURNS)
  await app.composer.fill('half typed')
  const confirm = await arm(app, app.answer(2), 'Withdraw')
  await expect(app.panel).toContainText('2 turns will go')
  await expect(app.panel).toContainText('3 files will be restored')
  await expect(fileRow(app.panel, 'a.txt')).toContainText('+1−1Restore')
  await expect(fileRow(app.panel, 'b.txt')).toContainText('−1Delete')
  await fileRow(app.panel, 'a.txt').getByRole('button').click()
  await expect(app.panel.locator('.dsh-rb-diff del')).toHaveText(['2'])
  await expect(app.panel.locator('.dsh-rb-diff ins')).toHaveText(['1'])

  await confirm.click()
  await app.expectPrompts('one')
  await expect(app.composer).toHaveValue(`${THREE_TURNS[1]}\n\nhalf typed`)
  await expect(app.composer).toBeFocused()
  expect(contents(workspace)).toEqual(AFTER_ONE)
  expect(await workspace.sidebar()).toHaveLength(2)
  expect(await historySent(app, workspace)).toEqual(['one', 'next'])
})

test('another tab stays on the original, and lists the new session by its title', async ({ app, openTab }) => {
  await app.say('seen from two tabs', 'two')
  const other = await openTab()
  await expect(button(other.prompt(2), 'Withdraw')).toBeEnabled()
  await withdraw(app, 2)
  await expect(other.page.getByRole('treeitem', { name: /seen from two tabs/ })).toHaveCount(2)
  await other.expectPrompts('seen from two tabs', 'two')
})

test('the first turn can be withdrawn, and its image returns to the composer', async ({ app, workspace }) => {
  await pasteImage(app)
  await app.say(THREE_TURNS[0])
  await withdraw(app, 1)
  await app.expectPrompts()
  await expect(app.composer).toHaveValue(THREE_TURNS[0])
  await expect(composerImages(app)).toHaveCount(1)
  expect(workspace.read('a.txt')).toBeNull()

  await app.say('another start')
  expect(await workspace.lastRequest()).toMatchObject({ prompts: ['another start'], images: [1] })
})

test('hand edits stand out, a stale plan is refreshed, and ticks are obeyed', async ({ app, workspace }) => {
  await app.say(THREE_TURNS[0])
  await expect(button(app.answer(1), 'What did this turn change?')).toBeVisible()
  workspace.write('notes.txt', 'mine\n')
  await app.say(THREE_TURNS[1])
  const confirm = await arm(app, app.prompt(1), 'Withdraw')
  await expect(fileRow(app.panel, 'notes.txt')).toContainText('Not from these turns')
  await expect(tick(app.panel, 'Restore notes.txt')).not.toBeChecked()
  await tick(app.panel, 'Restore b.txt').uncheck()
  await expect(app.panel).toContainText('1 of 3 files will be restored')

  workspace.write('a.txt', 'by hand\n')
  await confirm.click()
  await expect(app.panel.getByRole('alert')).toContainText('Something changed after the preview')
  await expect(fileRow(app.panel, 'a.txt')).toContainText('Also changed elsewhere')
  await expect(tick(app.panel, 'Restore b.txt')).not.toBeChecked()
  expect(workspace.read('a.txt')).toBe('by hand\n')

  await confirm.click()
  await app.expectPrompts()
  expect(['a.txt', 'b.txt', 'notes.txt'].map((path) => workspace.read(path))).toEqual([null, 'b\n', 'mine\n'])
})

test('a second click that beats the preview never overwrites a hand edit', async ({ app, workspace }) => {
  await app.say(THREE_TURNS[0])
  await expect(button(app.answer(1), 'What did this turn change?')).toBeVisible()
  workspace.write('a.txt', 'by hand\n')
  const slowPreview = Promise.withResolvers()
  await app.page.route('**/rollback/rpc', async (route) => {
    if (route.request().postDataJSON().method === 'preview') await slowPreview.promise
    await route.continue()
  })
  await button(app.prompt(1), 'Withdraw').click()
  await button(app.prompt(1), 'Withdraw').click()
  await expect(app.panel.getByRole('alert')).toContainText('This would replace newer work')
  slowPreview.resolve()
  await expect(fileRow(app.panel, 'a.txt')).toContainText('Also changed elsewhere')
  expect(workspace.read('a.txt')).toBe('by hand\n')
})

test('the preview tells of a moved HEAD and of what is out of scope', async ({ app, workspace }) => {
  const git = (...args) => execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@localhost', ...args], { cwd: workspace.dir })
  workspace.write('.gitignore', 'data/\n')
  git('init', '-q')
  git('commit', '-q', '--allow-empty', '-m', 'first')
  await app.say('one\nrun: echo 1 > a.txt; mkdir data; echo x > data/set.csv')
  git('commit', '-q', '--allow-empty', '-m', 'second')
  await arm(app, app.prompt(1), 'Withdraw')
  await expect(app.panel).toContainText("Git's HEAD has moved")
  await app.panel.getByText('out of scope').click()
  await expect(app.panel.getByText('data ignored')).toBeVisible()
})

test('a turn without a checkpoint offers the conversation alone', async ({ openTab, workspace, server }) => {
  await server.stop()
  await workspace.seed(...THREE_TURNS.slice(0, 2))
  await server.restart()
  const app = await openTab()
  await arm(app, app.prompt(2), 'Withdraw')
  await expect(app.panel).toContainText('no usable checkpoint')
  await expect(tick(app.panel, 'Files')).toBeDisabled()
  await button(app.panel, 'Withdraw conversation only').click()
  await app.expectPrompts('one')
  expect(contents(workspace)).toEqual(['2\n', 'b\n', null])
})

test('markup in prompts, file names and diffs stays text', async ({ app, workspace }) => {
  const markup = '<img src=x onerror=window.hacked=1>'
  await app.say(`${markup}\nrun: echo '${markup}' > '${markup} 说明.md'`)
  await button(app.answer(1), 'What did this turn change?').click()
  await expect(fileRow(app.panel, `${markup} 说明.md`)).toContainText('Added')
  await expect(app.panel.locator('.dsh-rb-diff ins')).toHaveText([markup])
  await expect(app.panel.locator('img')).toHaveCount(0)
  await app.page.keyboard.press('Escape')

  const confirm = await arm(app, app.prompt(1), 'Withdraw')
  await expect(app.panel.locator('.dsh-rb-turns')).toContainText(markup)
  await expect(app.panel.locator('img')).toHaveCount(0)
  await confirm.click()
  await app.expectPrompts()
  expect(workspace.read(`${markup} 说明.md`)).toBeNull()
  expect(await app.page.evaluate(() => window.hacked)).toBeUndefined()
})

test('a preview of 10,000 files shows a page at a time, and can be filtered', async ({ app, workspace }) => {
  await app.say('many\nrun: mkdir gen; cd gen; for i in $(seq 10000); do echo $i > $i.txt; done')
  const confirm = await arm(app, app.prompt(1), 'Withdraw')
  await expect(app.panel).toContainText('10,000 files will be restored')
  await expect(app.panel.locator('.dsh-rb-file')).toHaveCount(100)
  await app.panel.getByPlaceholder('Filter by path').fill('/999')
  await expect(app.panel.locator('.dsh-rb-file')).toHaveCount(11)
  await expect(fileRow(app.panel, 'gen/9999.txt')).toContainText('−1')
  await tick(app.panel, 'Tick all listed files').uncheck()
  await expect(app.panel).toContainText('9,989 of 10,000 files')
  await confirm.click()
  await expect(app.dock).toContainText('Withdrawn', { timeout: 90_000 })
  expect([workspace.read('gen/1.txt'), workspace.read('gen/9999.txt')]).toEqual([null, '9999\n'])
})
