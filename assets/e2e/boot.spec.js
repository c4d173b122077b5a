import { expect, test } from './support/fixtures.js'

test('DSH boots and chats when the client cannot load at all', async ({ context, openTab, workspace }) => {
  await context.route('**/plugins/conversation-rollback/client.js*', async (route) => {
    const script = await (await route.fetch()).text()
    const broken = script.replaceAll('"react"', '"no-such-module"')
    expect(broken).not.toEqual(script)
    await route.fulfill({ body: broken, contentType: 'text/javascript; charset=utf-8' })
  })
  const app = await openTab()
  await app.say('hello')
  expect((await workspace.lastRequest()).prompts).toEqual(['hello'])
})

test('the client tells the proxy which session is on show', async ({ context, openTab, workspace }) => {
  const sent = []
  context.on('page', (page) => page.on('websocket', (socket) => socket.on('framesent', ({ payload }) => sent.push(payload))))
  await openTab()
  await expect.poll(() => sent).toContain(JSON.stringify({ view: workspace.sessionId }))
})
