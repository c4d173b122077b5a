import { useEffect } from 'react'
import { Store } from '../lib/store'
import { waitFor } from '../lib/wait'
import { markedSession } from './dom'
import type { FeatureScope } from './feature'
import { optionalService, service, type SlotProps } from './services'

const OPEN_TIMEOUT_MS = 10_000

/** The session on show. */
export const currentSession = new Store<string | undefined>(undefined)

const sightings = new Set<{ sessionId?: string }>()

// A switch unmounts one witness and mounts another in the same commit.
const publishSoon = () => queueMicrotask(() => currentSession.set(markedSession() ?? [...sightings][0]?.sessionId))

function Witness({ sessionId }: SlotProps): null {
  useEffect(() => {
    const sighting = { sessionId }
    sightings.add(sighting)
    publishSoon()
    return () => {
      sightings.delete(sighting)
      publishSoon()
    }
  }, [sessionId])
  return null
}

/**
 * Slot props are the only source of the id that every version has. A blank
 * session has no header, and a subagent's may have no composer.
 */
export function trackCurrentSession(scope: FeatureScope): void {
  scope.fill('header', Witness)
  scope.fill('dock', Witness)
}

/** Calls back when the agent of the session on show stops. DSH does not always log an end for its turn. */
export function onAgentStop(handle: () => void): () => void {
  const { list } = service('sessions')
  let wasRunning = false
  const check = () => {
    const running = list.getSnapshot().byId[currentSession.get() ?? '']?.running ?? false
    if (wasRunning && !running) handle()
    wasRunning = running
  }
  return list.subscribe(check)
}

/** DSH opens only sessions in its list, and may not have heard of one that the proxy made. */
export async function awaitListed(id: string): Promise<void> {
  const sessions = service('sessions')
  const isListed = () => id in sessions.list.getSnapshot().byId
  // The first refresh may only join one that began before the session existed.
  for (let attempt = 0; attempt < 2 && !isListed(); attempt++) await sessions.refresh()
  if (!(await waitFor(isListed, OPEN_TIMEOUT_MS))) throw new Error(`DSH does not list session ${id}`)
}

const askedForTitle = new Set<string>()

/** DSH tells a tab of a session that was forked elsewhere, but not of its title, so the sidebar would show its folder. */
export async function fetchMissingTitle(id: string): Promise<void> {
  const sessions = service('sessions')
  if (askedForTitle.has(id) || sessions.list.getSnapshot().byId[id]?.title !== undefined) return
  askedForTitle.add(id)
  await sessions.refresh()
}

/** Shows a listed session, and resolves once its composer is mounted. */
export async function openSession(id: string): Promise<void> {
  const workspace = optionalService('uiWorkspace')
  if (workspace?.openSession) await workspace.openSession(id)
  else service('sessions').open?.(id)
  if (!(await waitFor(() => currentSession.get() === id, OPEN_TIMEOUT_MS))) {
    throw new Error(`DSH did not open session ${id}`)
  }
}
