import { useMessages } from '../host/locale'
import { Tooltip } from '../host/primitives'
import { useStore } from '../lib/store'
import { Icon } from '../ui/icons'
import { messages } from './messages'
import { pinned, togglePin } from './pin'

export function PinButton({ place }: { place: 'rail' | 'header' }) {
  const t = useMessages(messages)
  const isPinned = useStore(pinned)
  return (
    <Tooltip label={isPinned ? t.unpin : t.pin} side="bottom">
      <button
        type="button"
        className="dsh-rb-icon-button dsh-toc-pin"
        data-place={place}
        aria-label={t.title}
        aria-pressed={isPinned}
        aria-keyshortcuts="Control+Shift+O Meta+Shift+O"
        onClick={({ detail: clicks }) => togglePin(clicks === 0)}
      >
        <Icon name="outline" />
      </button>
    </Tooltip>
  )
}
