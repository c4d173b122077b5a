import { useEffect, useRef } from 'react'
import type { Versions } from '../api/types'
import { useMessages } from '../host/locale'
import { ArmingButton } from '../ui/ArmingButton'
import { messages } from './messages'
import { switchVersion } from './panels'

type Arrow = 'previous' | 'next'

/** The arrow last pressed by keyboard. A switch rebuilds the page, and the new version's pager takes the focus back. */
let keyed: { version: string; icon: Arrow } | undefined

/** ‹ 2/3 › */
export function Pager({ sessionId, versions: { current, ids } }: { sessionId: string; versions: Versions }) {
  const t = useMessages(messages)
  const position = t.versionOf(current + 1, ids.length)
  const group = useRef<HTMLSpanElement>(null)
  const shown = ids[current]

  useEffect(() => {
    if (!keyed || keyed.version !== shown) return
    group.current?.querySelector<HTMLElement>(`button:has([data-icon="${keyed.icon}"])`)?.focus({ preventScroll: true })
    keyed = undefined
  }, [shown])

  function arrow(icon: Arrow, label: string, index: number) {
    const version = ids[index] ?? ''
    const rewind = { kind: 'switch', sessionId, version, position: index + 1 } as const
    const press = (button: HTMLElement) => {
      keyed = button.matches(':focus-visible') ? { version, icon } : undefined
      switchVersion(rewind, button)
    }
    return <ArmingButton icon={icon} label={label} reason={version ? undefined : position} onPress={press} />
  }

  return (
    <span ref={group} className="dsh-rb-pager" role="group" aria-label={position}>
      {arrow('previous', t.previousVersion, current - 1)}
      <span>{`${current + 1}/${ids.length}`}</span>
      {arrow('next', t.nextVersion, current + 1)}
    </span>
  )
}
