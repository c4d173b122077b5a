import { useEffect, useLayoutEffect, useMemo, useState } from 'react'
import { column, reading, reserveRightEdge, type Column } from '../host/column'
import { useMessages } from '../host/locale'
import { currentSession } from '../host/sessions'
import { Store, useSelection, useStore } from '../lib/store'
import { timeline } from '../session/timeline'
import { Card } from './Card'
import { Outline } from './entries'
import { cancelJump } from './jump'
import { messages } from './messages'
import { leaveOutline, listenForShortcut, pinned } from './pin'
import { PinButton } from './PinButton'
import { dockWidth, placeRail } from './placement'
import { Ticks } from './Ticks'
import { useAttention } from './use-attention'

function SessionRail({ box, dock }: { box: Column; dock: number }) {
  const t = useMessages(messages)
  const turns = useSelection(timeline, (shown) => shown?.turns)
  const outline = useMemo(() => new Outline(turns ?? []), [turns])
  const current = useSelection(reading, (place) => outline.entryAt(place))
  const [pointedId, setPointedId] = useState<string>()
  const [query] = useState(() => new Store(''))
  const { attended, dismiss, rootProps } = useAttention()
  const expanded = useStore(pinned) || attended
  const { cardWidth, ...style } = placeRail(box, dock)

  useEffect(() => cancelJump, [])

  function close(): void {
    leaveOutline()
    dismiss()
  }

  return (
    <nav className="dsh-toc-root" style={style} aria-label={t.title} data-docked={dock > 0} {...rootProps}>
      <div className="dsh-toc-strip">
        <PinButton place="rail" />
        <Ticks entries={outline.entries} current={current} maxHeight={style.height} onPoint={setPointedId} />
      </div>
      {expanded && (
        <Card
          entries={outline.entries}
          currentId={current?.id}
          pointedId={pointedId}
          query={query}
          width={cardWidth}
          maxHeight={style.height}
          onClose={close}
        />
      )}
    </nav>
  )
}

export function Rail() {
  const box = useStore(column)
  const sessionId = useStore(currentSession)
  const inChat = box !== undefined
  const dock = useStore(pinned) && inChat ? dockWidth(box) : 0

  useLayoutEffect(() => (dock ? reserveRightEdge(dock) : undefined), [dock])
  useEffect(() => (inChat ? listenForShortcut() : undefined), [inChat])

  return box && <SessionRail key={sessionId} box={box} dock={dock} />
}
