// The prompt that the last withdrawal put in the composer. DSH keeps a draft's
// text over a reload and drops its images, and so does this.
import type { Draft } from '../host/composer'

const keyOf = (sessionId: string) => `dsh-rollback:returned:${sessionId}`

let files: File[] = []

export function keepReturned(sessionId: string, draft: Draft): void {
  files = draft.files
  sessionStorage.setItem(keyOf(sessionId), draft.text)
}

export function takeReturned(sessionId: string): Draft | undefined {
  const text = sessionStorage.getItem(keyOf(sessionId))
  sessionStorage.removeItem(keyOf(sessionId))
  return text === null ? undefined : { text, files }
}
