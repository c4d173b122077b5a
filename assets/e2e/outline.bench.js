// The outline's search beside paging DSH's history, and the frames it drops, in real sessions.
import { expect, test } from './support/fixtures.js'
import { postJson } from './support/processes.js'
import { numbered, Rail } from './support/rail.js'

const SIZES = (process.env.BENCH_TURNS ?? '300,3000').split(',').map(Number)
const ROUNDS = 5
const STREAM_ROUNDS = 3
const NEEDLE = 'needle'
const FRAME_MS = 1000 / 60

const wording = (n) => `Task ${n}: ${n % 100 === 1 ? NEEDLE : 'tidy'} the parser, 修复登录页面, then run the tests again and say what changed in module ${n % 37}`
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]
const print = (row, figures) => console.log(`${row.padEnd(62)} ${figures}`)

/** In the page: finds the prompts as a plugin must, through the pages that DSH's own client asks for. */
async function searchByPaging([sessionId, needle]) {
  const started = performance.now()
  let [found, beforeSeq, hasMore] = [0, undefined, true]
  while (hasMore) {
    const call = { type: 'client-request', rpcId: crypto.randomUUID(), method: 'session.history', payload: { sessionId, beforeSeq, maxMessages: 50 } }
    const reply = await fetch('/api/session.history', { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(call) })
    const page = (await reply.json()).result.value
    found += page.events.filter(({ event }) => event.type === 'user/message' && JSON.stringify(event.data).includes(needle)).length
    beforeSeq = page.events[0].event.seq
    hasMore = page.hasMore
  }
  return { found, ms: performance.now() - started }
}

/** In the page: from the input event until the matching rows are laid out. */
function searchInRail(needle) {
  const field = document.querySelector('.dsh-toc-search input')
  field.select()
  const started = performance.now()
  document.execCommand('insertText', false, needle)
  document.querySelector('.dsh-toc-rows').getBoundingClientRect()
  const ms = performance.now() - started
  return { found: Number(document.querySelector('.dsh-toc-row').ariaSetSize), ms }
}

/** In the page: what the rail asks for, once, when a session is opened. */
async function fetchTimeline(sessionId) {
  const started = performance.now()
  const body = JSON.stringify({ method: 'timeline', params: { sessionId } })
  const reply = await fetch('/rollback/rpc', { method: 'POST', headers: { 'Content-Type': 'application/json' }, body })
  return { found: (await reply.json()).turns.length, ms: performance.now() - started }
}

/** Frames suffer from whatever else the machine runs. The main thread's processor time does not. */
async function framesDuring(page, work) {
  const chromium = await page.context().newCDPSession(page)
  await chromium.send('Performance.enable', { timeDomain: 'threadTicks' })
  const recording = await page.evaluateHandle(() => {
    const state = { times: [] }
    const record = (time) => state.stopped || (state.times.push(time), requestAnimationFrame(record))
    requestAnimationFrame(record)
    return state
  })
  await work()
  const { times } = await recording.evaluate((state) => Object.assign(state, { stopped: true }))
  const { metrics } = await chromium.send('Performance.getMetrics')
  await chromium.detach()
  const busyMs = 1000 * metrics.find(({ name }) => name === 'TaskDuration').value
  const gaps = times.slice(1).map((time, index) => time - times[index])
  const dropped = gaps.reduce((sum, gap) => sum + Math.max(0, Math.round(gap / FRAME_MS) - 1), 0)
  return { dropped, frames: gaps.length + dropped, longest: Math.max(...gaps), busyMs }
}

function printFrames(row, ...runs) {
  const middle = (field) => median(runs.map((run) => run[field])).toFixed(0)
  print(row, `${middle('dropped')} of ${middle('frames')} frames dropped, longest ${middle('longest')} ms, main thread ${middle('busyMs')} ms`)
}

async function typeAndErase(page) {
  for (const phrase of ['the parser module 12', 'task 29 tests again']) {
    await page.keyboard.type(phrase, { delay: 60 })
    for (let left = phrase.length; left > 0; left--) await page.keyboard.press('Backspace', { delay: 60 })
  }
}

for (const turns of SIZES) {
  test(`outline at ${turns} turns`, async ({ openTab, workspace, server, dsh }) => {
    const { sessionId } = workspace
    await workspace.seed(...numbered(turns, wording))
    await server.restart()
    const started = performance.now()
    await postJson(new URL('/rollback/rpc', server.url), { method: 'timeline', params: { sessionId } })
    const firstRead = performance.now() - started
    const app = await openTab()
    const { page } = app
    const rail = await new Rail(app).open()

    const samples = { search: [], timeline: [], paging: [] }
    const sample = async (name, expected, measure, argument) => {
      const { found, ms } = await page.evaluate(measure, argument)
      expect(found).toBe(expected)
      samples[name].push(ms)
    }
    for (let round = 0; round < ROUNDS; round++) {
      await sample('search', Math.ceil(turns / 100), searchInRail, NEEDLE)
      await rail.search.fill('')
      await sample('timeline', turns, fetchTimeline, sessionId)
      await sample('paging', Math.ceil(turns / 100), searchByPaging, [sessionId, NEEDLE])
    }
    const [search, timeline, paging] = Object.values(samples).map(median)
    const beside = (ms) => `${ms.toFixed(1)} ms, paging ${paging.toFixed(0)} ms, ${(paging / ms).toFixed(1)}x`
    print(`${turns} turns: search`, beside(search))
    print(`${turns} turns: search, with fetching the timeline`, beside(search + timeline))
    print(`${turns} turns: search, with the proxy's first read of the log`, beside(search + firstRead))

    printFrames(`${turns} turns: typing in the search`, await framesDuring(page, () => typeAndErase(page)))
    await app.composer.focus()
    printFrames(`${turns} turns: typing in DSH's composer`, await framesDuring(page, () => typeAndErase(page)))

    const stream = (words) => workspace.seed(`pace: 20\n${'word '.repeat(words)}`)
    const subjects = [
      { name: 'without the proxy', url: dsh.url, outline: false, runs: [] },
      { name: 'outline off', url: server.url, outline: false, runs: [] },
      { name: 'outline pinned', url: server.url, outline: true, runs: [] },
    ]
    for (let round = 0; round < STREAM_ROUNDS; round++) {
      for (const { url, outline, runs } of subjects) {
        await postJson(new URL('/api/conversation-rollback', server.url), { operation: 'settings.update', patch: { outline } })
        await page.goto(url)
        await expect(app.prompts.last()).toBeVisible()
        await expect(rail.card).toBeVisible({ visible: outline })
        // The first answer that a page draws warms up DSH's own code.
        await stream(50)
        runs.push(await framesDuring(page, () => stream(200)))
      }
    }
    for (const { name, runs } of subjects) printFrames(`${turns} turns: an answer streams, ${name}`, ...runs)

    await rail.search.fill('Task 1: needle')
    const jumped = performance.now()
    await rail.search.press('Enter')
    await page.locator('.dsh-toc-tick[data-turn="1"][data-current="true"]').waitFor({ timeout: 0 })
    print(`${turns} turns: jump to the first, DSH loading every turn`, `${((performance.now() - jumped) / 1000).toFixed(1)} s`)
    await rail.search.fill('')
    printFrames(`${turns} turns, all loaded: typing in the search`, await framesDuring(page, () => typeAndErase(page)))
    await app.composer.focus()
    printFrames(`${turns} turns, all loaded: typing in DSH's composer`, await framesDuring(page, () => typeAndErase(page)))
  })
}
