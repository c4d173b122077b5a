// Prints, for each URL, the seconds from navigation until the page shows the given text.
// It runs in the assets folder, with the browser tests' Playwright and Chromium.
import { chromium } from '@playwright/test'
import config from './playwright.config.js'

const [rounds, text, ...urls] = process.argv.slice(1)
const browser = await chromium.launch(config.use.launchOptions)
const samples = urls.map(() => [])
for (let round = 0; round < Number(rounds); round++) {
  for (const [i, url] of urls.entries()) {
    const page = await browser.newPage() // with an empty cache
    await page.goto(url, { waitUntil: 'commit' })
    const shown = await page.waitForFunction((text) => document.body?.textContent.includes(text) && performance.now(), text)
    samples[i].push((await shown.jsonValue()) / 1000)
    await page.close()
  }
}
await browser.close()
console.log(JSON.stringify(samples))
