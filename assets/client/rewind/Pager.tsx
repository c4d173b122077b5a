import type { Versions } from '../api/types'
import { useMessages } from '../host/locale'
import { ArmingButton } from '../ui/ArmingButton'
import { messages } from './messages'
import { switchVersion } from './panels'

/** ‹ 2/3 › */
export function Pager({ sessionId, versions: { current, ids } }: { sessionId: string; versions: Versions }) {
  const t = useMessages(messages)
  const position = t.versionOf(current + 1, ids.length)

  function arrow(icon: 'previous' | 'next', label: string, index: number) {
    const version = ids[index] ?? ''
    const rewind = { kind: 'switch', sessionId, version, position: index + 1 } as const
    return <ArmingButton icon={icon} label={label} reason={version ? undefined : position} onPress={(button) => switchVersion(rewind, button)} />
  }

  return (
    <span className="dsh-rb-pager" role="group" aria-label={position}>
      {arrow('previous', t.previousVersion, current - 1)}
      <span>{`${current + 1}/${ids.length}`}</span>
      {arrow('next', t.nextVersion, current + 1)}
    </span>
  )
}
