/** Whether an input method owns this key. Safari ends the composition first, and leaves only the key code. */
export function isComposing(event: KeyboardEvent): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  return event.isComposing || event.keyCode === 229
}

/** The name of the key that shortcuts use on this machine. */
export const MODIFIER = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl'
