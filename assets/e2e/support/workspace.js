import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** A test's own folder, and the session that starts in it. */
export class Workspace {
  constructor(dsh, dir, sessionId) {
    Object.assign(this, { dsh, dir, sessionId })
  }

  write(path, content) {
    mkdirSync(dirname(join(this.dir, path)), { recursive: true })
    writeFileSync(join(this.dir, path), content)
  }

  /** Null if there is no such file. */
  read(path) {
    return existsSync(join(this.dir, path)) ? readFileSync(join(this.dir, path), 'utf8') : null
  }

  /** Its sessions, archived ones included, the one last prompted first. */
  async sessions() {
    return (await this.dsh.control('sessions')).filter((session) => session.dir === this.dir && !session.subagent)
  }

  async sidebar() {
    return (await this.sessions()).filter((session) => !session.archived)
  }

  /** What the model was sent from this workspace, oldest first. */
  async requests() {
    const ids = (await this.sessions()).map((session) => session.sessionId)
    return (await this.dsh.requests()).filter((request) => ids.includes(request.sessionId))
  }

  async lastRequest() {
    return (await this.requests()).at(-1)
  }

  /** Runs turns in the first session without the page or the proxy. */
  async seed(...prompts) {
    for (const text of prompts) await this.dsh.control('prompt', { sessionId: this.sessionId, text })
  }
}
