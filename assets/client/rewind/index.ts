// Edit, roll back, withdraw, versions and undo.
import type { Feature } from '../host/feature'
import { watchSeats } from '../host/seats'
import { currentSession } from '../host/sessions'
import { startTurnAction } from '../session/turn-actions'
import { guardEdits } from './edits'
import { EmptiedNotice } from './emptied'
import { Panel } from './Panel'
import { panel, startAction } from './panels'
import { RowActions } from './RowActions'
import { RewindNotice, UndoButton } from './Undo'

export const mount: Feature = (scope) => {
  scope.onUnmount(watchSeats())
  scope.onUnmount(guardEdits())
  scope.onUnmount(currentSession.subscribe(() => panel.set(undefined)))
  scope.fill('overlay', RowActions)
  scope.fill('overlay', Panel)
  // DSH's queue must stay last, as it is drawn joined to the composer.
  scope.fill('dock', RewindNotice, -10)
  scope.fill('dock', EmptiedNotice, -11)
  scope.fill('header', UndoButton, -10)
  startTurnAction.set(startAction)
  scope.onUnmount(() => startTurnAction.set(undefined))
}
