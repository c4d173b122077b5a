import { useState, type ComponentProps } from 'react'
import { useProblemText } from '../api/problems'
import { useSelection } from '../lib/store'
import { timeline } from '../session/timeline'
import { armedAnchor } from '../session/turn-actions'
import { IconButton } from './IconButton'

type Props = Omit<ComponentProps<typeof IconButton>, 'expanded'> & {
  /** For a button that only looks, and so works while the agent runs. */
  harmless?: boolean
}

/** An icon button that lights up while its panel is open, and is disabled while no rewind is possible. */
export function ArmingButton({ harmless, reason, onPress, ...rest }: Props) {
  const describe = useProblemText()
  const blocked = useSelection(timeline, (current) => (harmless ? undefined : current?.blocked))
  const [button, setButton] = useState<HTMLElement>()
  const armed = useSelection(armedAnchor, (anchor) => anchor !== undefined && anchor === button)
  return (
    <IconButton
      {...rest}
      reason={reason ?? (blocked && describe(blocked))}
      expanded={armed}
      onPress={(pressed) => {
        setButton(pressed)
        onPress(pressed)
      }}
    />
  )
}
