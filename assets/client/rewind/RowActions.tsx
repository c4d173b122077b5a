import { memo, useMemo } from 'react'
import { createPortal } from 'react-dom'
import type { Turn } from '../api/types'
import { seats, type Seat } from '../host/seats'
import { useSelection, useStore } from '../lib/store'
import { openingPrompt, timeline } from '../session/timeline'
import { actionsOf } from '../session/turn-actions'
import { TurnActionButton } from '../ui/TurnActionButton'
import { Editor } from './Editor'
import { edits } from './edits'
import { Pager } from './Pager'

interface Props {
  sessionId: string
  turn: Turn
}

const PromptActions = memo(function PromptActions({ sessionId, turn, row }: Props & { row: HTMLElement }) {
  const prompt = openingPrompt(turn)
  const edit = useSelection(edits, (open) => prompt && open.get(prompt.id))
  return (
    <>
      <TurnActionButton action="edit" turn={turn} />
      <TurnActionButton action="withdraw" turn={turn} />
      {turn.versions && <Pager sessionId={sessionId} versions={turn.versions} />}
      {prompt && edit && <Editor row={row} sessionId={sessionId} turn={turn.turn} prompt={prompt} edit={edit} />}
    </>
  )
})

const AnswerActions = memo(function AnswerActions({ sessionId, turn, canRollBack }: Props & { canRollBack: boolean }) {
  // A turn that no prompt started has nowhere else for its pager.
  const versions = openingPrompt(turn) ? undefined : turn.versions
  return (
    <>
      {turn.changed > 0 && <TurnActionButton action="changes" turn={turn} />}
      <TurnActionButton action="withdraw" turn={turn} />
      {canRollBack && <TurnActionButton action="rollback" turn={turn} />}
      {versions && <Pager sessionId={sessionId} versions={versions} />}
    </>
  )
})

/** Our buttons in each of DSH's rows of icons. */
export function RowActions() {
  const places = useStore(seats)
  const shown = useStore(timeline)
  const turnAt = useMemo(() => {
    const turns = shown?.turns ?? []
    const byPrompt = new Map(turns.map((turn) => [openingPrompt(turn)?.id, turn]))
    const byNumber = new Map(turns.map((turn) => [turn.turn, turn]))
    return (seat: Seat) => (seat.kind === 'prompt' ? byPrompt.get(seat.promptId) : byNumber.get(seat.turn))
  }, [shown])
  if (!shown) return null
  return places.map((seat) => {
    const turn = turnAt(seat)
    if (!turn) return null
    const props = { sessionId: shown.sessionId, turn }
    const actions =
      seat.kind === 'prompt' ? (
        <PromptActions {...props} row={seat.row} />
      ) : (
        <AnswerActions {...props} canRollBack={actionsOf(turn, shown).includes('rollback')} />
      )
    return createPortal(actions, seat.element, String(seat.key))
  })
}
