import { Component, type ComponentType, type ReactNode } from 'react'
import { reportFault } from './fault-bar'
import { service, type SlotProps } from './services'

const SLOTS = {
  /** Over the whole window, always mounted. */
  overlay: 'shell.overlay',
  /** At the right end of the session's header. */
  header: 'conversation.session.header.utilities',
  /** Above the composer, also in a session with no turns. */
  dock: 'conversation.input.dock',
  /** A row of Settings → General. */
  settings: 'settings.general.item',
}

/** What a feature mounts with. All that it adds through this goes away with it. */
export interface FeatureScope {
  /** Shows `View` in a place of DSH's page. A lower `order` comes first. */
  fill(place: keyof typeof SLOTS, View: ComponentType<SlotProps>, order?: number): void
  onUnmount(cleanUp: () => void): void
}

export type Feature = (scope: FeatureScope) => void

class Boundary extends Component<{ feature: string; children: ReactNode }, { failed: boolean }> {
  override state = { failed: false }

  static getDerivedStateFromError() {
    return { failed: true }
  }

  override componentDidCatch(error: unknown) {
    reportFault(this.props.feature, error)
  }

  override render() {
    return this.state.failed ? null : this.props.children
  }
}

/** Mounts a feature so that its faults reach the red bar, and neither DSH nor another feature. */
export function mountFeature(name: string, mount: Feature): () => void {
  const cleanUps: (() => void)[] = []
  const unmount = () => {
    for (const cleanUp of cleanUps.splice(0).reverse()) cleanUp()
  }
  try {
    mount({
      fill(place, View, order = 50) {
        const slots = service('slots')
        const entry = { name: SLOTS[place], id: `dsh-rollback.${name}.${cleanUps.length}`, order }
        const Guarded = ({ sessionId }: SlotProps) => (
          <Boundary feature={name}>
            <View sessionId={sessionId} />
          </Boundary>
        )
        cleanUps.push(slots.inject(entry.name, () => slots.register(entry, Guarded)))
      },
      onUnmount: (cleanUp) => cleanUps.push(cleanUp),
    })
  } catch (error) {
    unmount()
    reportFault(name, error)
  }
  return unmount
}
