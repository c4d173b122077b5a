import { expect, test } from './support/fixtures.js'
import { numbered, PIN_KEY, Rail, SHORTCUT } from './support/rail.js'
import { arm, button, THREE_TURNS } from './support/rewind.js'

/** Slows the page's animations, so that a flash lasts until the test has looked. */
async function slowAnimations(page) {
  const chromium = await page.context().newCDPSession(page)
  await chromium.send('Animation.setPlaybackRate', { playbackRate: 0.05 })
}

const flashing = (row) => row.evaluate((element) => element.getAnimations().map(({ id }) => id))

test('the strip has a tick a prompt, follows the reader, and expands on hover or by a pin', async ({ openTab, workspace }) => {
  await workspace.seed(...numbered(12))
  const app = await openTab()
  const { page } = app
  const rail = new Rail(app)
  await expect(rail.ticks).toHaveCount(12)
  expect((await rail.root.boundingBox()).width).toBe(26)
  await expect(rail.card).toBeHidden()

  await rail.scroller.evaluate((scroller) => (scroller.scrollTop = 0))
  await expect(rail.currentTick).toHaveAttribute('data-turn', '1')
  await app.answer(4).evaluate((row) => row.scrollIntoView())
  await rail.scroller.evaluate((scroller) => (scroller.scrollTop -= 40))
  await expect(rail.currentTick).toHaveAttribute('data-turn', '4')
  const [red, , blue] = await rail.currentTick.evaluate((tick) => getComputedStyle(tick, '::before').backgroundColor.match(/\d+/g).map(Number))
  expect(blue).toBeGreaterThan(red + 100)

  await slowAnimations(page)
  await rail.tick(2).click()
  await expect.poll(() => flashing(app.prompt(2))).toEqual(['dsh-toc-flash'])
  await rail.expectAtTop(app.prompt(2))
  await expect(rail.currentTick).toHaveAttribute('data-turn', '2')
  await rail.row('prompt 6.').click()
  await rail.expectAtTop(app.prompt(6))
  await expect(rail.row('prompt 6.').locator('[aria-current]')).toBeVisible()
  await page.mouse.move(600, 300)
  await expect(rail.card).toBeHidden()

  const toggles = [() => rail.root.locator(rail.pins).click(), () => page.locator('header').locator(rail.pins).click(), () => page.keyboard.press(SHORTCUT), () => page.keyboard.press('Meta+Shift+O')]
  for (const toggle of toggles) {
    for (const pinned of [true, false]) {
      await toggle()
      await page.mouse.move(600, 300)
      await expect(rail.card).toBeVisible({ visible: pinned })
      await expect(rail.pins.and(page.locator(`[aria-pressed="${pinned}"]`))).toHaveCount(2)
      expect(await page.evaluate((key) => localStorage[key], PIN_KEY)).toBe(pinned ? '1' : '0')
      expect(await rail.offsetOf(app.prompt(6))).toBe(16)
    }
  }
  await rail.open()
  await page.reload()
  await expect(rail.rows).toHaveCount(12)
})

test('only prompts and steering are listed, as text, and as they are sent', async ({ app, workspace, dsh }) => {
  const { sessionId } = workspace
  const markup = '<img src=x onerror="window.ran=1"> <b>bold</b>'
  await app.say(markup)
  const rail = await new Rail(app).open()
  await dsh.control('prompt', { sessionId, text: '', images: 1 })
  // The model is told of this in a message that the user did not write.
  await dsh.control('slash', { sessionId, text: '/permission danger-full-access' })
  await app.send('third\nrun: echo tool\nhold: outline-steering')
  await expect(rail.rows).toHaveCount(2)
  await rail.row('third').hover()
  await expect(button(rail.row('third'), 'Withdraw')).toBeDisabled()
  await dsh.control('steer', { sessionId, text: 'go left' })
  await dsh.release('outline-steering')

  await expect(rail.texts).toHaveText([markup, 'third run: echo tool hold: outline-steering', 'go left'])
  await expect(rail.root.locator('.dsh-toc-facts')).toHaveText([/^#1\d\d:\d\d$/, /^#3\d\d:\d\d$/, /^#3\d\d:\d\dsteer$/])
  await expect(rail.ticks).toHaveCount(3)
  await expect(rail.root.locator('img, b')).toHaveCount(0)
  await slowAnimations(app.page)
  await rail.row('go left').click()
  await expect.poll(() => flashing(app.page.locator('[data-chat-flow-kind="steering"]'))).toEqual(['dsh-toc-flash'])

  await rail.search.fill('go')
  await workspace.seed('go on')
  await expect(rail.texts).toHaveText(['go left', 'go on'])
})

test('the search covers turns that are not loaded, in any case, width and script', async ({ openTab, workspace }) => {
  const buried = `${'a long preamble '.repeat(40)}with a Needle in it`
  await workspace.seed('Fix the PARSER (a+b)', '请修复登录页面，并更新ＡＰＩ文档', 'İstanbul 😀 parser', buried, ...numbered(30))
  const app = await openTab()
  const rail = await new Rail(app).open()
  await expect(rail.tally).toHaveText('34 prompts')
  await expect(app.prompts.filter({ hasText: 'PARSER' })).toHaveCount(0)

  const cases = { parser: ['PARSER', 'parser'], '(A+': ['(a+'], 登录: ['登录'], '面,并': ['面，并'], 'api　修复': ['修复', 'ＡＰＩ'], '😀 istanbul': ['İstanbul', '😀'], needle: ['Needle'] }
  for (const [query, marks] of Object.entries(cases)) {
    await rail.search.fill(query)
    await expect(rail.marks).toHaveText(marks)
    await expect(rail.marks.first()).toBeInViewport({ ratio: 0.9 })
  }
  await expect(rail.tally).toHaveText('1 of 34')
  await rail.search.fill('.*')
  await expect(rail.card).toContainText('No prompt matches.')

  await rail.search.fill('')
  const chromium = await app.page.context().newCDPSession(app.page)
  await chromium.send('Input.imeSetComposition', { text: 'denglu', selectionStart: 6, selectionEnd: 6 })
  await expect(rail.search).toHaveValue('denglu')
  await expect(rail.tally).toHaveText('34 prompts')
  await chromium.send('Input.insertText', { text: '登录' })
  await expect(rail.marks).toHaveText(['登录'])
  await rail.search.press('Enter')
  await rail.expectAtTop(app.prompts.filter({ hasText: '登录' }))
})

test('a jump loads older history in growing pages, keeps what is being read in place, and draws no buttons on the way', async ({ openTab, workspace }) => {
  await workspace.seed(...numbered(80))
  const app = await openTab()
  const rail = await new Rail(app).open()
  const held = []
  await app.page.route('**/api/session.history', (route) => held.push(route))
  const prompt = (n) => app.prompts.filter({ hasText: `prompt ${n}.` })
  const nextPage = async () => {
    await expect.poll(() => held.length).toBe(1)
    const before = await app.prompts.count()
    await held.pop().continue()
    await expect(app.prompts).not.toHaveCount(before)
  }

  // At the very top the browser does no anchoring of its own.
  await rail.scroller.evaluate((scroller) => (scroller.scrollTop = 0))
  const beingRead = prompt(/prompt (\d+)/.exec(await app.prompt(2).textContent())[1])
  const offset = await rail.offsetOf(beingRead)
  await rail.search.fill('prompt 1.')
  await rail.search.press('Enter')
  await expect(rail.row('prompt 1.').locator('[data-icon="busy"]')).toBeVisible()
  await nextPage()
  await expect.poll(() => held.length).toBe(1)
  expect(Math.abs((await rail.offsetOf(beingRead)) - offset)).toBeLessThanOrEqual(1)
  expect(held[0].request().postDataJSON().payload.maxMessages).toBe(75)
  await held.pop().abort()
  await expect.poll(() => held[0]?.request().postDataJSON().payload.maxMessages).toBe(50)

  await app.page.unroute('**/api/session.history')
  await rail.expectAtTop(prompt(1))
  await expect(rail.currentTick).toHaveAttribute('data-turn', '1')
  await expect(button(prompt(1), 'Edit')).toBeEnabled()
  await expect(button(prompt(20), 'Edit')).toHaveCount(0)

  await rail.search.fill('prompt 20.')
  await rail.row('prompt 20.').hover()
  await button(rail.row('prompt 20.'), 'Edit').click()
  await expect(app.editor.getByRole('textbox')).toBeFocused()
  await expect(app.editor).toBeInViewport({ ratio: 1 })
})

test('a row counts its files and offers its turn’s actions', async ({ app, workspace }) => {
  await app.say(...THREE_TURNS)
  const rail = new Rail(app)
  await rail.tick(1).hover()
  await expect(rail.root.locator('.dsh-toc-files')).toHaveText(['1 file', '2 files', '1 file'])

  await rail.row('two').hover()
  await button(rail.row('two'), 'What did this turn change?').click()
  await expect(app.panel).toContainText('b.txt')
  await app.page.keyboard.press('Escape')
  await button(rail.row('two'), 'Edit').click()
  await expect(app.editor.getByRole('textbox')).toHaveValue(THREE_TURNS[1])
  await app.page.keyboard.press('Escape')

  await rail.tick(1).hover()
  await rail.row('three').hover()
  const confirm = await arm(app, rail.row('three'), 'Withdraw')
  await app.page.mouse.move(300, 100)
  await app.page.waitForTimeout(600)
  await confirm.click()
  await app.expectPrompts('one', 'two')
  await expect(rail.ticks).toHaveCount(2)
  expect(workspace.read('c.txt')).toBeNull()
})

test('it works by keyboard alone, and is labelled', async ({ openTab, workspace }) => {
  await workspace.seed(...numbered(20))
  const app = await openTab()
  const { page } = app
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key)
  }
  const link = (turn) => page.getByRole('navigation', { name: 'Session outline' }).getByRole('button', { name: new RegExp(`^Turn ${turn}, prompt ${turn}\\., \\d\\d:\\d\\d$`) })
  await app.composer.focus()
  const rail = await new Rail(app).open()
  await expect(rail.search).toHaveAccessibleName('Search prompts')
  await expect(page.getByRole('button', { name: 'Session outline', pressed: true })).toHaveCount(2)

  await press('ArrowDown')
  await expect(rail.root.locator('[aria-current="location"]')).toBeFocused()
  await press('End')
  await expect(link(20)).toBeFocused()
  await press('Home', 'ArrowDown', 'ArrowDown', 'Enter')
  await rail.expectAtTop(app.prompt(3))
  await expect(link(3)).toBeFocused()
  await expect(rail.row('prompt 3.')).toHaveAttribute('aria-posinset', '3')
  await expect(rail.row('prompt 3.')).toHaveAttribute('aria-setsize', '20')

  await press('1', '9')
  await expect(rail.texts).toHaveText(['prompt 19.'])
  await press('Escape')
  await expect(rail.tally).toHaveText('20 prompts')
  await press('Escape')
  await expect(rail.card).toBeHidden()
  await expect(app.composer).toBeFocused()

  await rail.open()
  await press('ArrowDown', 'Home', 'ArrowDown', 'Tab', 'Tab', 'Tab')
  await expect(button(rail.row('prompt 2.'), 'Roll back to here')).toBeFocused()
  await press('Enter')
  await expect(app.panel).toContainText('18 turns')
  await press('Escape')
  await expect(button(rail.row('prompt 2.'), 'Roll back to here')).toBeFocused()
})

test('at 1,000 turns each tick can be hit, and few rows are drawn', async ({ context, openTab, workspace }) => {
  await workspace.seed('real')
  // DSH would take a minute to run so many. The benchmark does run them.
  await context.route('**/rollback/rpc', async (route) => {
    if (route.request().postDataJSON().method !== 'timeline') return route.continue()
    const reply = await (await route.fetch({ postData: { method: 'timeline', params: { sessionId: workspace.sessionId } } })).json()
    const earlier = numbered(999).map((text, index) => ({ ...reply.turns[0], turn: index + 1, prompts: [{ id: `id-${index}`, text, steer: false }] }))
    const turns = [...earlier, { ...reply.turns[0], turn: 1000 }].slice((route.request().postDataJSON().params.fromTurn ?? 1) - 1)
    await route.fulfill({ json: { ...reply, turns } })
  })
  const app = await openTab()
  const rail = new Rail(app)
  await expect(rail.currentTick).toHaveAttribute('data-turn', '1000')
  await expect(rail.currentTick).toBeInViewport()
  await rail.tick(990).hover()
  await expect(rail.row('prompt 990.')).toBeInViewport()
  await app.page.mouse.wheel(0, -20_000)
  await rail.tick(2).hover()
  await expect(rail.row('prompt 2.')).toBeInViewport()
  expect((await rail.tick(2).boundingBox()).height).toBe(10)
  expect(await rail.root.locator('*').count()).toBeLessThan(400)

  await rail.tick(2).click()
  await expect(rail.card.getByRole('alert')).toHaveText('DSH could not show turn 2.')
})
