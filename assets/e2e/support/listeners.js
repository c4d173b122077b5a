/** The types of the event listeners on what `expression` gives in the page, sorted. */
export async function listenersOn(page, expression) {
  const chromium = await page.context().newCDPSession(page)
  const { result } = await chromium.send('Runtime.evaluate', { expression })
  const { listeners } = await chromium.send('DOMDebugger.getEventListeners', { objectId: result.objectId })
  await chromium.detach()
  return listeners.map(({ type }) => type).sort()
}
