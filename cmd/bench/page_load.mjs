// Prints, for each URL, the seconds from navigation until the page shows the given text.
// It runs in the assets folder, with the browser tests' Playwright and Chromium.
import { setTimeout } from 'node:timers/promises'
import { chromium } from '@playwright/test'
import config from './playwright.config.js'

/** For the last tab's processes to end and the new one's to start, which would compete with the load. */
const REST_MS = 300

/** In the page. Polling would add work to the load, and round its time up to a frame. */
function watchFor(text) {
  window.shownAt = new Promise((resolve) => {
    const observer = new MutationObserver(() => document.body?.textContent.includes(text) && resolve(performance.now()))
    observer.observe(document, { childList: true, characterData: true, subtree: true })
  })
}

async function timeLoad(url) {
  const page = await browser.newPage() // with an empty cache
  await page.addInitScript(watchFor, text)
  await setTimeout(REST_MS)
  await page.goto(url, { waitUntil: 'commit' })
  const shown = await page.waitForFunction(() => window.shownAt, null, { polling: 100, timeout: 120_000 })
  const seconds = (await shown.jsonValue()) / 1000
  await page.close()
  return seconds
}

const [rounds, text, ...urls] = process.argv.slice(1)
const browser = await chromium.launch(config.use.launchOptions)
for (const url of urls) await timeLoad(url) // warms up DSH and the browser
const samples = new Map(urls.map((url) => [url, []]))
for (let round = 0; round < Number(rounds); round++) {
  for (const url of round % 2 ? urls.toReversed() : urls) samples.get(url).push(await timeLoad(url))
}
await browser.close()
console.log(JSON.stringify([...samples.values()]))
