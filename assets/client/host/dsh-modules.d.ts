declare module '@deepseek-ai/dsh-client-ui-primitives' {
  import type { ButtonHTMLAttributes, FunctionComponent, ReactElement, ReactNode } from 'react'

  export const Button: FunctionComponent<
    { variant?: 'primary' | 'ghost' | 'outline'; size?: 'md' | 'sm' } & ButtonHTMLAttributes<HTMLButtonElement>
  >
  export const Modal: FunctionComponent<{
    open: boolean
    title: string
    closeLabel: string
    className?: string
    onClose: () => void
    children: ReactNode
  }>
  export const Tooltip: FunctionComponent<{
    label: string
    side?: 'right' | 'bottom' | 'top'
    disabled?: boolean
    maxWidth?: number
    children: ReactElement
  }>
}
