import { useState } from 'react'
import { useProblemText } from '../api/problems'
import type { Turn } from '../api/types'
import { useMessages } from '../host/locale'
import { useSelection, useStore } from '../lib/store'
import { timeline } from '../session/timeline'
import { armedAnchor, startTurnAction, type TurnAction } from '../session/turn-actions'
import { IconButton } from './IconButton'

const en: Record<TurnAction, string> = {
  edit: 'Edit',
  rollback: 'Roll back to here',
  withdraw: 'Withdraw',
  changes: 'What did this turn change?',
}

const zh: typeof en = {
  edit: '编辑',
  rollback: '回退到此处',
  withdraw: '撤回',
  changes: '查看本轮改动',
}

/** One of a turn's actions, with its label, armed state and disabled reason. */
export function TurnActionButton({ action, turn }: { action: TurnAction; turn: Turn }) {
  const labels = useMessages({ en, zh })
  const describe = useProblemText()
  const start = useStore(startTurnAction)
  const blocked = useSelection(timeline, (current) => (action === 'changes' ? undefined : current?.blocked))
  const [button, setButton] = useState<HTMLElement>()
  const armed = useSelection(armedAnchor, (anchor) => anchor !== undefined && anchor === button)
  if (!start) return null
  return (
    <IconButton
      icon={action}
      label={labels[action]}
      reason={blocked && describe(blocked)}
      expanded={action === 'edit' ? undefined : armed}
      onPress={(pressed) => {
        setButton(pressed)
        start(action, turn, pressed)
      }}
    >
      {action === 'changes' && <span>{turn.changed}</span>}
    </IconButton>
  )
}
