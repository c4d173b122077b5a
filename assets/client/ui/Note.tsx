import type { ReactNode } from 'react'
import { Icon } from './icons'

/** A line that the user should read before going on. */
export function Note({ tone, children }: { tone: 'warning' | 'error'; children: ReactNode }) {
  return (
    <p className="dsh-rb-note" data-tone={tone} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon name="warning" />
      <span>{children}</span>
    </p>
  )
}
