import { api, problemOf } from '../api/client'
import { onConnected, onEvent } from '../api/events'
import type { Problem } from '../api/types'
import { Store } from '../lib/store'

interface State {
  /** Undefined until the proxy has answered. */
  on?: boolean
  readProblem?: Problem
  writeProblem?: Problem
}

interface Source {
  read(): Promise<boolean>
  write(on: boolean): Promise<unknown>
  /** What holds while its file cannot be read. */
  fallback: boolean
}

/** A switch that the proxy keeps in a file, which other tabs and the user's editor change too. */
export class Setting {
  readonly state = new Store<State>({})
  #latestRead = 0

  constructor(private readonly source: Source) {}

  async refresh(): Promise<void> {
    const read = ++this.#latestRead
    const found = await this.source.read().then(
      (on): State => ({ on, readProblem: undefined }),
      (error: unknown): State => {
        const readProblem = problemOf(error)
        const known = readProblem.code === 'settings-unavailable' ? undefined : this.state.get().on
        return { on: known ?? this.source.fallback, readProblem }
      },
    )
    if (read === this.#latestRead) this.state.set({ ...this.state.get(), ...found })
  }

  async change(on: boolean): Promise<void> {
    const writeProblem = await this.source.write(on).then(() => undefined, problemOf)
    this.state.set({ ...this.state.get(), writeProblem })
    await this.refresh()
  }

  /** Keeps it current until the returned function is called. */
  follow(): () => void {
    const refresh = () => void this.refresh()
    const subscriptions = [onEvent('settings', refresh), onConnected(refresh)]
    // Whoever has edited the file by hand comes back to this window next.
    addEventListener('focus', refresh)
    refresh()
    return () => {
      removeEventListener('focus', refresh)
      for (const unsubscribe of subscriptions) unsubscribe()
    }
  }
}

export const outlineSetting = new Setting({
  read: async () => (await api.getSettings()).outline,
  write: (outline) => api.updateSettings({ patch: { outline } }),
  fallback: true,
})

export function gitSettingOf(sessionId: string): Setting {
  return new Setting({
    read: async () => (await api.getConfig({ sessionId })).gitAutoCommit,
    write: (gitAutoCommit) => api.updateConfig({ sessionId, patch: { gitAutoCommit } }),
    fallback: false,
  })
}
