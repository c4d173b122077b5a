import { expect } from '@playwright/test'

export const button = (scope, name) => scope.getByRole('button', { name, exact: true })
export const tick = (scope, name) => scope.getByRole('checkbox', { name, exact: true })
export const fileRow = (scope, path) => scope.locator('.dsh-rb-file').filter({ has: scope.page().getByTitle(path, { exact: true }) })

/** Three turns: "one" writes a.txt, "two" changes it and adds b.txt, "three" adds c.txt. */
export const THREE_TURNS = ['one\nrun: echo 1 > a.txt', 'two\nrun: echo 2 > a.txt; echo b > b.txt', 'three\nrun: echo c > c.txt']
export const contents = (workspace) => ['a.txt', 'b.txt', 'c.txt'].map((path) => workspace.read(path))
export const AFTER_ONE = ['1\n', null, null]
export const AFTER_THREE = ['2\n', 'b\n', 'c\n']

/** The first click. Resolves once the preview is complete, with the button that takes the second. */
export async function arm(app, row, name) {
  await button(row, name).click()
  await expect(app.panel).toBeVisible()
  await expect(app.panel).not.toContainText('Comparing')
  return button(row, name)
}

export async function withdraw(app, n) {
  await (await arm(app, app.prompt(n), 'Withdraw')).click()
  await expect(app.notice('Withdrawn')).toBeVisible()
}

export async function rollBack(app, turn) {
  await (await arm(app, app.answer(turn), 'Roll back to here')).click()
  await expect(app.notice('Rolled back')).toBeVisible()
}

export async function startEdit(app, n, text) {
  await button(app.prompt(n), 'Edit').click()
  const field = app.editor.getByRole('textbox', { name: 'Edit the prompt' })
  await field.fill(text)
  return field
}

export async function edit(app, n, text) {
  await (await startEdit(app, n, text)).press('Control+Enter')
  await expect(app.page.getByText(`Done: ${text.split('\n')[0]}`)).toBeVisible()
  await expect(app.answer(n)).toBeVisible()
}

/** Sends one more prompt, and returns all that the model was given with it. */
export async function historySent(app, workspace) {
  await app.say('next')
  return (await workspace.lastRequest()).prompts.map((prompt) => prompt.split('\n')[0])
}

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='

export const composerImages = (app) => app.page.locator('[data-composer-seat] img')

export async function pasteImage(app) {
  await app.composer.evaluate((field, data) => {
    const clipboardData = new DataTransfer()
    clipboardData.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], 'pixel.png', { type: 'image/png' }))
    field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }))
  }, PIXEL)
  await expect(composerImages(app)).toHaveCount(1)
}
