import { api, problemOf } from '../api/client'
import type { Plan, PlannedFile, Problem, Scope } from '../api/types'
import { Store } from '../lib/store'
import { applyOutcome } from './outcome'
import { previewTarget, send, type Rewind } from './rewind'

/** Refusals that a fresh plan answers. */
const PLAN_PROBLEMS = new Set(['no-checkpoint', 'workspace-busy', 'plan-stale', 'needs-confirmation'])
/** Refusals that no longer hold once a plan has arrived. */
const OUTAGES = new Set(['offline', 'unavailable'])

interface ReviewState {
  plan?: Plan
  loading: boolean
  sending: boolean
  /** Why the plan has no files. */
  filesProblem?: Problem
  /** Why there is no plan at all. */
  planProblem?: Problem
  /** Why the last confirmation failed. */
  refusal?: Problem
  conversation: boolean
  files: boolean
  keepSource: boolean
  /** The user's own ticks, by path. They outlive a refreshed plan. */
  ticks: ReadonlyMap<string, boolean>
}

export const isTicked = (file: PlannedFile, ticks: ReviewState['ticks']): boolean => ticks.get(file.path) ?? file.selected

export const restoresFiles = (state: ReviewState): boolean => state.files && !state.filesProblem

export function tickedPaths({ plan, ticks }: ReviewState): string[] {
  return (plan?.files ?? []).filter((file) => isTicked(file, ticks)).map(({ path }) => path)
}

/** What confirming would rewind. Undefined if the choices leave nothing to do. */
function scopeOf(state: ReviewState): Scope | undefined {
  const files = restoresFiles(state) && (!state.plan || tickedPaths(state).length > 0)
  if (!state.conversation) return files ? 'files' : undefined
  return files ? 'both' : 'conversation'
}

/** Before the first plan the proxy refuses whatever needs a look, but a plan being replaced confirms nothing. */
export function canConfirm(state: ReviewState): boolean {
  return !state.sending && !(state.loading && state.plan) && scopeOf(state) !== undefined
}

/** A rewind from its first click to its confirmation: the plan, and what the user makes of it. */
export class Review {
  readonly state: Store<ReviewState>
  #loads = 0

  constructor(readonly rewind: Rewind) {
    this.state = new Store<ReviewState>({
      loading: true,
      sending: false,
      conversation: true,
      files: rewind.kind === 'withdraw' || rewind.kind === 'undo',
      keepSource: rewind.kind === 'withdraw',
      ticks: new Map(),
    })
  }

  update(patch: Partial<ReviewState>): void {
    this.state.set({ ...this.state.get(), ...patch })
  }

  tick(paths: string[], ticked: boolean): void {
    this.update({ ticks: new Map([...this.state.get().ticks, ...paths.map((path) => [path, ticked] as const)]) })
  }

  async load(): Promise<void> {
    const load = ++this.#loads
    this.update({ loading: true })
    const found = await this.#fetchPlan().catch((error: unknown) => ({ planProblem: problemOf(error) }))
    if (load !== this.#loads) return
    if ('plan' in found && OUTAGES.has(this.state.get().refusal?.code ?? '')) this.update({ refusal: undefined })
    this.update({ loading: false, filesProblem: undefined, planProblem: undefined, ...found })
  }

  async #fetchPlan(): Promise<Partial<ReviewState>> {
    const target = previewTarget(this.rewind)
    try {
      return { plan: await api.preview(target) }
    } catch (error) {
      const filesProblem = problemOf(error)
      // A broken store must not stand in the way of the conversation either.
      return { plan: await api.preview({ ...target, scope: 'conversation' }), filesProblem }
    }
  }

  /** Carries the rewind out. False if it was not, with the reason in `state`. */
  async confirm(text?: string): Promise<boolean> {
    const state = this.state.get()
    const scope = scopeOf(state)
    if (!scope || !canConfirm(state)) return false
    const paths = scope !== 'conversation' && state.ticks.size > 0 ? tickedPaths(state) : undefined
    this.update({ sending: true, refusal: undefined })
    try {
      const outcome = await send(this.rewind, { scope, keepSource: state.keepSource, planId: state.plan?.planId, paths, text })
      await applyOutcome(this.rewind, scope, outcome)
      return true
    } catch (error) {
      const refusal = problemOf(error)
      this.update({ refusal })
      if (PLAN_PROBLEMS.has(refusal.code)) void this.load()
      return false
    } finally {
      this.update({ sending: false })
    }
  }
}
