import { expect } from '@playwright/test'

/** DSH's page in one tab. */
export class App {
  constructor(page, proxy) {
    this.page = page
    this.proxy = proxy
    this.composer = page.locator('[data-composer-seat]').locator('textarea, [contenteditable="true"]').first()
    this.prompts = page.locator('[data-chat-flow-kind="user"]')
    this.panel = page.locator('.dsh-rb-panel, .dsh-rb-changes')
    this.editor = page.locator('.dsh-rb-editor')
    this.dock = page.locator('.dsh-rb-dock')
    this.faultBar = page.locator('.dsh-toc-bar')
  }

  async open(sessionId) {
    // DSH reopens the session that it remembers, under this key in later versions too. Only the first load is told which.
    await this.page.addInitScript((id) => {
      if (sessionStorage.opened) return
      sessionStorage.opened = 'yes'
      localStorage['dsh.sessions.current'] = JSON.stringify({ sessionId: id })
    }, sessionId)
    await this.page.goto(this.proxy.url)
    await expect(this.composer).toBeEditable({ timeout: 60_000 })
    return this
  }

  /** The row of the nth loaded prompt, from 1. */
  prompt(n) {
    return this.prompts.nth(n - 1)
  }

  /** The icons under a turn's last answer. */
  answer(turn) {
    return this.page.locator(`[data-turn-tail="${turn}"]`)
  }

  /** The line above the composer that has this text. */
  notice(text) {
    return this.dock.filter({ hasText: text })
  }

  /** Sends a prompt from the composer, and does not wait for the answer. */
  async send(text) {
    await this.composer.fill(text)
    await this.composer.press('Enter')
  }

  /** Sends each prompt, and waits for its turn to end. */
  async say(...prompts) {
    const answers = this.page.locator('[data-turn-tail]')
    for (const text of prompts) {
      const before = await answers.count()
      await this.send(text)
      await expect(answers).toHaveCount(before + 1)
    }
  }

  /** Waits until the conversation holds exactly the prompts that contain these texts. */
  async expectPrompts(...texts) {
    await expect(this.prompts).toHaveCount(texts.length)
    if (texts.length > 0) await expect(this.prompts).toContainText(texts)
  }
}
