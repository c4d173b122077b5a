import { join } from 'node:path'
import { App } from './app.js'
import { repository } from './processes.js'

const SCRIPTS = [
  'assets/node_modules/react/umd/react.production.min.js',
  'assets/node_modules/react-dom/umd/react-dom.production.min.js',
  'assets/e2e/support/later-dsh.js',
  'testdata/dsh-remote/node_modules/@deepseek-ai/dsh-client-ui-chat/lib/client.js',
]

/** Opens the workspace's session in the stand-in of later-dsh.js. */
export async function openShell(page, server, workspace, features) {
  await page.exposeFunction('listSessions', async () => Object.fromEntries((await workspace.sessions()).map((row) => [row.sessionId, row])))
  await page.goto(server.url)
  // A document that the proxy really served, so that the browser lets it reach the proxy.
  await page.goto(new URL('/manifest.webmanifest', server.url).href)
  await page.setContent('<div id="root"></div>')
  for (const script of SCRIPTS) await page.addScriptTag({ path: join(repository, script) })
  await page.addScriptTag({ url: '/plugins/conversation-rollback/client.js' })
  await page.evaluate(([shape, sessionId]) => window.boot(shape, sessionId), [features, workspace.sessionId])
  return new App(page, server)
}
