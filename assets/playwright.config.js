import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { defineConfig } from '@playwright/test'

function findChromium() {
  const names = ['chromium', 'chromium-browser', 'google-chrome']
  const candidates = process.env.PATH.split(delimiter).flatMap((dir) => names.map((name) => join(dir, name)))
  const found = process.env.CHROMIUM || candidates.find(existsSync)
  if (!found) throw new Error('The browser tests need Chromium: put it on PATH, or name it in CHROMIUM.')
  return found
}

export default defineConfig({
  testDir: 'e2e',
  // All tests share one DSH, and some of them restart it.
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only the second time is listed as flaky.
  retries: process.env.CI ? 1 : 0,
  reporter: 'list',
  use: {
    locale: 'en-US',
    viewport: { width: 1280, height: 800 },
    actionTimeout: 20_000,
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] },
  },
})
