import { expect } from '@playwright/test'

export const SHORTCUT = 'Control+Shift+O'
export const PIN_KEY = 'dsh-session-toc:pinned'

/** The outline rail in one tab. */
export class Rail {
  constructor({ page }) {
    this.page = page
    this.root = page.locator('.dsh-toc-root')
    this.card = page.locator('.dsh-toc-card')
    this.search = this.root.getByRole('searchbox')
    this.tally = page.locator('.dsh-toc-search [role="status"]')
    this.rows = this.root.getByRole('listitem')
    this.texts = page.locator('.dsh-toc-text')
    this.marks = this.root.locator('mark')
    this.ticks = page.locator('.dsh-toc-tick')
    this.currentTick = page.locator('.dsh-toc-tick[data-current="true"]')
    this.pins = page.locator('.dsh-toc-pin')
    this.scroller = page.locator('[data-conversation-scroll]')
  }

  tick(turn) {
    return this.root.locator(`.dsh-toc-tick[data-turn="${turn}"]`)
  }

  row(text) {
    return this.rows.filter({ hasText: text })
  }

  /** Pins it by the shortcut, which leaves the focus in the search. */
  async open() {
    await expect(this.currentTick).toBeVisible()
    await this.page.keyboard.press(SHORTCUT)
    await expect(this.search).toBeFocused()
    return this
  }

  /** How far below the top of the conversation's viewport this element is. */
  async offsetOf(element) {
    return Math.round((await element.boundingBox()).y - (await this.scroller.boundingBox()).y)
  }

  async expectAtTop(element) {
    await expect(element).toBeInViewport()
    await expect.poll(() => this.offsetOf(element)).toBe(16)
  }
}

export const numbered = (count, wording = (n) => `prompt ${n}.`) => Array.from({ length: count }, (_, index) => wording(index + 1))

export async function expectApart(first, second) {
  await expect(async () => {
    const [a, b] = [await first.boundingBox(), await second.boundingBox()]
    const gap = Math.max(a.x - b.x - b.width, b.x - a.x - a.width, a.y - b.y - b.height, b.y - a.y - a.height)
    expect(gap).toBeGreaterThanOrEqual(0)
  }).toPass({ timeout: 20_000 })
}

export async function openSettings(page, name = 'Settings') {
  await page.getByRole('button', { name, exact: true }).click()
  await expect(page.locator('.dsh-toc-setting').first()).toBeVisible()
}
