import type { ReactNode } from 'react'
import { focusComposer } from '../host/composer'
import { useMessages } from '../host/locale'
import { IconButton } from './IconButton'
import { Icon, type IconName } from './icons'

interface Props {
  icon: IconName
  text: string
  onDismiss?: () => void
  children?: ReactNode
}

/** One line of news above the composer. */
export function DockLine({ icon, text, onDismiss, children }: Props) {
  const dismiss = useMessages({ en: 'Dismiss', zh: '关闭' })
  const close = () => {
    onDismiss?.()
    focusComposer()
  }
  return (
    <div className="dsh-rb-dock dsh-rb-docked" role="status">
      <Icon name={icon} />
      <span className="dsh-rb-dock-text">{text}</span>
      <span className="dsh-rb-dock-controls">
        {children}
        {onDismiss && <IconButton icon="close" label={dismiss} onPress={close} />}
      </span>
    </div>
  )
}
