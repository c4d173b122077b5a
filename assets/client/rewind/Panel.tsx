import { Changes } from '../files/Changes'
import { SHORT_LIST } from '../files/FileList'
import { useMessages } from '../host/locale'
import { useSelection, useStore } from '../lib/store'
import { Popover } from '../ui/Popover'
import { messages } from './messages'
import { confirmPanel, dismissPanel, panel } from './panels'
import type { Review } from './review'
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

function ReviewPanel({ review, anchor }: { review: Review; anchor: HTMLElement }) {
  const t = useMessages(messages)
  const tall = useSelection(review.state, ({ plan }) => (plan?.files.length ?? 0) > SHORT_LIST)
  const confirm = () => void confirmPanel(review)
  return (
    <Popover anchor={anchor} title={titleOf(review.rewind, t)} tall={tall} onConfirm={confirm} onDismiss={dismissPanel}>
      <ReviewForm review={review} onConfirm={confirm} onCancel={dismissPanel} />
    </Popover>
  )
}

export function Panel() {
  const open = useStore(panel)
  if (!open) return null
  if ('changesOf' in open) return <Changes source={open.changesOf} opener={open.anchor} onClose={dismissPanel} />
  return <ReviewPanel {...open} />
}
