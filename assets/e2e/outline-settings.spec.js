import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test as base, expect } from './support/fixtures.js'
import { openSettings, Rail, SHORTCUT } from './support/rail.js'

const CONFIG = '.dsh-rollback/config.json'

const test = base.extend({
  /** DSH's settings.yaml, which is put back afterwards. */
  settings: async ({ dsh }, use) => {
    const path = join(dsh.home, 'settings.yaml')
    const original = readFileSync(path, 'utf8')
    await use({ original, read: () => readFileSync(path, 'utf8'), write: (text) => writeFileSync(path, text) })
    writeFileSync(path, original)
  },
})

const comeBack = (page) => page.evaluate(() => window.dispatchEvent(new Event('focus')))
const problemIn = (page) => page.locator('.dsh-toc-setting').getByRole('alert')

test('the setting hides the rail and its buttons in every tab, and follows the file', async ({ openTab, workspace, settings }) => {
  await workspace.seed('one')
  const [{ page }, other] = [await openTab(), await openTab()]
  const rails = [new Rail({ page }), new Rail(other)]
  const expectShown = async (shown) => {
    for (const rail of rails) {
      await expect(rail.root).toHaveCount(shown ? 1 : 0)
      await expect(rail.pins).toHaveCount(shown ? 2 : 0)
    }
  }
  await expectShown(true)
  await rails[1].open()
  await openSettings(page)
  const toggle = page.getByRole('switch', { name: 'Session outline' })
  await toggle.click()
  await expectShown(false)
  await expect(toggle).not.toBeChecked()
  await expect(rails[1].scroller).toHaveCSS('padding-right', '0px')
  expect(settings.read().slice(0, settings.original.length)).toBe(settings.original)
  expect(settings.read().slice(settings.original.length)).toMatch(/^conversation-rollback:\s+\{? ?outline: false/)
  await other.page.keyboard.press(SHORTCUT)

  const asSaved = (outline) => `\uFEFF# mine\n${settings.original}conversation-rollback: { outline: ${outline} } # too\n`.replaceAll('\n', '\r\n')
  settings.write(asSaved(true))
  await expectShown(true)
  await expect(rails[1].card).toBeVisible()
  await toggle.click()
  await expectShown(false)
  expect(settings.read()).toBe(asSaved(false))

  const broken = `${settings.original}conversation-rollback: { outline: [false\n`
  settings.write(broken)
  await expectShown(true)
  await expect(problemIn(page)).toContainText(/The settings file cannot be read.*settings\.yaml/)
  await expect(problemIn(page)).not.toContainText('cannot read the settings')
  await expect(toggle).toBeDisabled()
  expect(settings.read()).toBe(broken)

  settings.write(settings.original)
  await expect(problemIn(page)).toHaveCount(0)
  await expect(toggle).toBeEnabled()
})

test('the git switch is kept in the workspace, and only once it is changed', async ({ app: { page }, workspace }) => {
  await openSettings(page)
  const toggle = page.getByRole('switch', { name: 'Publish turns to git' })
  await expect(toggle).toBeChecked()
  expect(workspace.read(CONFIG)).toBeNull()
  await toggle.click()
  await expect(toggle).not.toBeChecked()
  expect(JSON.parse(workspace.read(CONFIG))).toEqual({ gitAutoCommit: false })

  workspace.write(CONFIG, '\uFEFF{\r\n  // mine\r\n  "gitAutoCommit": true\r\n}\r\n')
  await comeBack(page)
  await expect(toggle).toBeChecked()

  workspace.write(CONFIG, '{"gitAutoCommit": fal')
  await comeBack(page)
  await expect(problemIn(page)).toContainText(/cannot be read.*config\.json/)
  await expect(toggle).toBeDisabled()
})

test('texts and colours follow DSH’s language and theme without a reload', async ({ app, workspace, dsh, settings }) => {
  const { page } = app
  await app.say('one\nrun: echo 1 > a.txt')
  const rail = await new Rail(app).open()
  const brightness = (property) => rail.card.evaluate((card, name) => Number(/\d+/.exec(getComputedStyle(card)[name])[0]), property)
  expect(await brightness('backgroundColor')).toBeGreaterThan((await brightness('color')) + 150)
  await page.emulateMedia({ colorScheme: 'dark' })
  await expect.poll(async () => (await brightness('color')) - (await brightness('backgroundColor'))).toBeGreaterThan(150)

  workspace.write(CONFIG, '{')
  await openSettings(page)
  await expect(problemIn(page)).toContainText('cannot be read')
  await dsh.call('settings.update', { ns: 'locale', patch: { preference: 'zh' } })
  await expect(page.getByRole('switch', { name: '会话大纲' })).toBeChecked()
  await expect(problemIn(page)).toContainText('无法读取设置文件')
  await expect(rail.search).toHaveAttribute('placeholder', '搜索提问')
  await expect(rail.rows).toContainText(['1 个文件'])
  settings.write(settings.original)
  await expect(rail.tally).toHaveText('1 prompt')
})
