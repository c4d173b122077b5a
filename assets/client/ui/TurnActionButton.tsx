import type { Turn } from '../api/types'
import { useMessages } from '../host/locale'
import { useStore } from '../lib/store'
import { startTurnAction, type TurnAction } from '../session/turn-actions'
import { ArmingButton } from './ArmingButton'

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
  const start = useStore(startTurnAction)
  if (!start) return null
  return (
    <ArmingButton icon={action} label={labels[action]} harmless={action === 'changes'} onPress={(button) => start(action, turn, button)}>
      {action === 'changes' && <span>{turn.changed}</span>}
    </ArmingButton>
  )
}
