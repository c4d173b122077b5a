import type { ReactNode } from 'react'
import { Tooltip } from '../host/primitives'
import { Icon, type IconName } from './icons'

interface Props {
  icon: IconName
  label: string
  /** Disables the button, and says why. */
  reason?: string
  /** Whether its panel is open, for a button that has one. */
  expanded?: boolean
  onPress: (button: HTMLElement) => void
  children?: ReactNode
}

/** A button like DSH's Copy and Branch. */
export function IconButton({ icon, label, reason, expanded, onPress, children }: Props) {
  return (
    <Tooltip label={reason ?? label} side="bottom" maxWidth={320} disabled={expanded}>
      {/* A natively disabled button would not show its tooltip. */}
      <button
        type="button"
        className="dsh-rb-icon-button"
        aria-label={label}
        aria-description={reason}
        aria-disabled={reason !== undefined}
        aria-expanded={expanded}
        onClick={(event) => {
          // The second half of a double click must not confirm what the first half armed.
          if (reason === undefined && event.detail !== 2) onPress(event.currentTarget)
        }}
      >
        <Icon name={icon} />
        {children}
      </button>
    </Tooltip>
  )
}
