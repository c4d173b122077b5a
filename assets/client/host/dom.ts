// DSH's class names are hashed, so its page is read through data attributes.

/** A message that starts a turn. One sent mid-turn has the kind "steering". */
export const PROMPT_ROW = '[data-chat-flow-kind="user"]'
export const HUMAN_ROW = `${PROMPT_ROW}, [data-chat-flow-kind="steering"]`
/** Any row of the conversation. */
export const ROW = '[data-chat-anchor-key]'
/** The foot of a completed turn. The attribute's value is the turn's number. */
export const TURN_TAIL = '[data-turn-tail]'
export const SCROLLER = '[data-conversation-scroll]'
const FLOW = '[data-chat-flow]'
const COMPOSER_SEAT = '[data-composer-seat]'

export function conversationScroller(): HTMLElement | null {
  return document.querySelector(SCROLLER)
}

/** The rows' parent. Only the Chat view has one. */
export function chatFlow(): HTMLElement | null {
  return document.querySelector(FLOW)
}

/** The turn rail that DSH has from 0.1.2 on. Its label is translated, so it is known by its place. */
export function ownRail(within: Element): Element | undefined {
  if (within.matches('nav')) return within
  if (within.matches(`${FLOW}, ${COMPOSER_SEAT}`)) return undefined
  return [...within.children].map(ownRail).find(Boolean)
}

/** The composer and what is docked on it. It covers the foot of the scroller. */
export function composerSeat(): HTMLElement | null {
  return document.querySelector(COMPOSER_SEAT)
}

export function composerField(): HTMLElement | null | undefined {
  return composerSeat()?.querySelector<HTMLElement>('textarea, [contenteditable="true"]')
}

/** The row of a prompt or steering message, if it is loaded. */
export function promptRow(promptId: string): HTMLElement | null {
  return document.querySelector(`[data-chat-anchor-key$="${CSS.escape(promptId)}"]`)
}

/** A row's key is "<length of kind>:<kind><message id>". */
export function promptIdOf(row: HTMLElement): string {
  const [, kindLength = '0', rest = ''] = /^(\d+):(.*)$/.exec(row.dataset.chatAnchorKey ?? '') ?? []
  return rest.slice(Number(kindLength))
}

/** In the latest versions a side panel can show a second conversation, and each is marked with its session. */
const CONVERSATION = '[data-conversation-session]'

/** The session of the main conversation, where DSH marks it. */
export function markedSession(): string | undefined {
  return document.querySelector<HTMLElement>(CONVERSATION)?.dataset.conversationSession
}

export function isInSidePanel(row: HTMLElement): boolean {
  const conversation = row.closest(CONVERSATION)
  return conversation !== null && conversation !== document.querySelector(CONVERSATION)
}
