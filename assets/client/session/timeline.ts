import { api, problemOf } from '../api/client'
import { connection, onEvent } from '../api/events'
import type { Problem, Prompt, Timeline, Turn } from '../api/types'
import { currentSession, onAgentStop } from '../host/sessions'
import { Store } from '../lib/store'
import { continueIn } from './succession'

const RETRY_MS = 2000

/** The timeline of the session on show. A turn that has not changed keeps its object. */
export const timeline = new Store<Timeline | undefined>(undefined)
/** Why `timeline` is missing or out of date. */
export const timelineProblem = new Store<Problem | undefined>(undefined)

/** The message that started the turn. A turn that a goal started has none. */
export function openingPrompt(turn: Turn): Prompt | undefined {
  return turn.prompts.find((prompt) => !prompt.steer)
}

/** A turn's closing checkpoint can finish after the next turn has begun, so the last two are always unsettled. */
function firstUnsettled(turns: Turn[]): number | undefined {
  return turns.find((turn, index) => turn.checkpoint === 'pending' || index >= turns.length - 2)?.turn
}

function merge(known: Turn[], fetched: Turn[], fromTurn = 0): Turn[] {
  const byNumber = new Map(known.filter(({ turn }) => turn >= fromTurn).map((turn) => [turn.turn, turn]))
  const reused = fetched.map((turn) => {
    const previous = byNumber.get(turn.turn)
    return previous && JSON.stringify(previous) === JSON.stringify(turn) ? previous : turn
  })
  return [...known.filter(({ turn }) => turn < fromTurn), ...reused]
}

/** Keeps one session's timeline current, with one request at a time. */
class Follower {
  #wanted: 'nothing' | 'latest' | 'everything' = 'nothing'
  #fetching = false
  #stopped = false
  #retry: number | undefined

  constructor(readonly sessionId: string) {}

  refresh(extent: 'latest' | 'everything'): void {
    if (this.#wanted !== 'everything') this.#wanted = extent
    if (!this.#fetching) void this.#drain()
  }

  stop(): void {
    this.#stopped = true
    clearTimeout(this.#retry)
  }

  async #drain(): Promise<void> {
    this.#fetching = true
    while (this.#wanted !== 'nothing' && !this.#stopped) {
      const fromTurn = this.#wanted === 'latest' ? firstUnsettled(timeline.get()?.turns ?? []) : undefined
      this.#wanted = 'nothing'
      clearTimeout(this.#retry)
      await api.timeline({ sessionId: this.sessionId, fromTurn }).then(
        (reply) => this.#accept(reply, fromTurn),
        (error: unknown) => this.#fail(problemOf(error)),
      )
    }
    this.#fetching = false
  }

  #accept(reply: Timeline, fromTurn: number | undefined): void {
    if (this.#stopped) return
    if (reply.sessionId !== this.sessionId) {
      // It was replaced while this tab was not listening.
      void continueIn(this.sessionId, reply.sessionId)
      return
    }
    const known = timeline.get()
    // An operation can give an earlier turn a new version.
    if (fromTurn !== undefined && reply.lastOperation?.undoId !== known?.lastOperation?.undoId) this.#wanted = 'everything'
    timeline.set({ ...reply, turns: merge(known?.turns ?? [], reply.turns, fromTurn) })
    timelineProblem.set(undefined)
  }

  #fail(problem: Problem): void {
    if (this.#stopped) return
    const known = timeline.get()
    timeline.set(known && { ...known, blocked: problem.code })
    timelineProblem.set(problem)
    this.#retry = setTimeout(() => this.refresh('everything'), RETRY_MS)
  }
}

let follower: Follower | undefined

export function refreshTimeline(): void {
  follower?.refresh('everything')
}

export function followTimeline(): () => void {
  const follow = (sessionId: string | undefined) => {
    follower?.stop()
    follower = sessionId === undefined ? undefined : new Follower(sessionId)
    timeline.set(undefined)
    timelineProblem.set(undefined)
    refreshTimeline()
  }
  const subscriptions = [
    currentSession.subscribe(() => follow(currentSession.get())),
    // Also when the socket is lost: the answer tells whether it is DSH or the proxy that has gone.
    connection.subscribe(refreshTimeline),
    onAgentStop(() => follower?.refresh('latest')),
    onEvent('timeline', ({ sessionId }) => {
      if (sessionId === follower?.sessionId) follower.refresh('latest')
    }),
  ]
  follow(currentSession.get())
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe()
    follow(undefined)
  }
}
