// What every other feature rests on: which session is on show, and its timeline.
import { connectEvents, onEvent } from '../api/events'
import type { Feature } from '../host/feature'
import { currentSession, fetchMissingTitle, trackCurrentSession } from '../host/sessions'
import { continueIn } from './succession'
import { followTimeline } from './timeline'

export const mount: Feature = (scope) => {
  trackCurrentSession(scope)
  scope.onUnmount(followTimeline())
  scope.onUnmount(onEvent('replaced', ({ from, to }) => void continueIn(from, to)))
  scope.onUnmount(
    onEvent('timeline', ({ sessionId }) => {
      if (sessionId !== currentSession.get()) void fetchMissingTitle(sessionId)
    }),
  )
  scope.onUnmount(connectEvents(currentSession))
}
