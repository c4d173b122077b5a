import { Changes } from '../files/Changes'
import { useMessages } from '../host/locale'
import { useStore } from '../lib/store'
import { Popover } from '../ui/Popover'
import { messages } from './messages'
import { confirmPanel, dismissPanel, panel } from './panels'
import { ReviewForm } from './ReviewForm'
import type { Rewind } from './rewind'

function titleOf(rewind: Rewind, { title }: typeof messages.en): string {
  switch (rewind.kind) {
    case 'undo':
      return title.undo
    case 'switch':
      return title.switch(rewind.position)
    case 'rollback':
      return title.rollback(rewind.keptTurn)
    default:
      return title.withdraw(rewind.turn)
  }
}

export function Panel() {
  const t = useMessages(messages)
  const open = useStore(panel)
  if (!open) return null
  if ('changesOf' in open) return <Changes source={open.changesOf} opener={open.anchor} onClose={dismissPanel} />
  const { review } = open
  return (
    <Popover anchor={open.anchor} title={titleOf(review.rewind, t)} onDismiss={dismissPanel}>
      <ReviewForm review={review} onConfirm={() => void confirmPanel(review)} onCancel={dismissPanel} />
    </Popover>
  )
}
