import { focusComposer } from '../host/composer'
import { Store } from '../lib/store'

const STORAGE_KEY = 'dsh-session-toc:pinned'

export const pinned = new Store(['1', 'true'].includes(localStorage.getItem(STORAGE_KEY) ?? ''))
/** Whether the search has yet to take the focus. */
export const summoned = new Store(false)

let summoner: Element | null = null

function setPinned(value: boolean): void {
  pinned.set(value)
  localStorage.setItem(STORAGE_KEY, value ? '1' : '0')
}

const isFocusInCard = () => Boolean(document.activeElement?.closest('.dsh-toc-card'))

/** Pinning by keyboard also moves the focus to the search. */
export function togglePin(byKeyboard: boolean): void {
  setPinned(!pinned.get())
  summoner = byKeyboard && !isFocusInCard() ? document.activeElement : null
  summoned.set(byKeyboard && pinned.get())
}

/** Unpins, and hands the focus back to where it came from. */
export function leaveOutline(): void {
  setPinned(false)
  if (summoner instanceof HTMLElement && summoner.isConnected && summoner !== document.body) summoner.focus({ preventScroll: true })
  else focusComposer()
  summoner = null
}

function isPinShortcut(event: KeyboardEvent): boolean {
  // A layout without Latin letters is matched by the key's place.
  const isO = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() === 'o' : event.code === 'KeyO'
  return isO && (event.ctrlKey || event.metaKey) && event.shiftKey && !event.altKey
}

export function listenForShortcut(): () => void {
  const onKeyDown = (event: KeyboardEvent) => {
    if (!isPinShortcut(event) || document.querySelector('[aria-modal="true"]')) return
    event.preventDefault()
    if (event.repeat) return
    if (pinned.get() && isFocusInCard()) leaveOutline()
    else togglePin(true)
  }
  addEventListener('keydown', onKeyDown, { capture: true })
  return () => removeEventListener('keydown', onKeyDown, { capture: true })
}
