import { reportFault } from '../host/fault-bar'
import { loadPromptRow } from '../host/history'
import { scrollToTop } from '../host/scroll'
import { Store } from '../lib/store'
import type { Entry } from './entries'

const FLASH_MS = 1400

/** The jump that is waiting for older history, or that failed. */
export const jump = new Store<{ entry: Entry; failed: boolean } | undefined>(undefined)

let underWay: AbortController | undefined

function flash(row: HTMLElement): void {
  const tint = 'color-mix(in srgb, var(--dsw-alias-state-business-primary) 10%, transparent)'
  const look = (color: string) => ({ backgroundColor: color, boxShadow: `0 0 0 8px ${color}`, borderRadius: '8px' })
  row.animate([look(tint), look(tint), look('transparent')], { id: 'dsh-toc-flash', duration: FLASH_MS })
}

export function cancelJump(): void {
  underWay?.abort()
  jump.set(undefined)
}

export function jumpTo(entry: Entry): void {
  cancelJump()
  const { signal } = (underWay = new AbortController())
  jump.set({ entry, failed: false })
  loadPromptRow(entry.id, signal)
    .then((row) => {
      if (signal.aborted) return
      jump.set(row ? undefined : { entry, failed: true })
      if (!row) return
      scrollToTop(row)
      flash(row)
    })
    .catch((error: unknown) => {
      cancelJump()
      reportFault('outline', error)
    })
}
