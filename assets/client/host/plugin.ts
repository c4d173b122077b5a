import { clearFaults, reportFault } from './fault-bar'
import { mountFeature, type Feature } from './feature'
import { followLocale } from './locale'
import { bindServices, type Context } from './services'
import { keepStyles, type Style } from './styles'

/** Features load one by one, so that a module which throws takes down only its own. */
type FeatureLoaders = Record<string, () => Promise<{ mount: Feature }>>

const SERVICES_TIMEOUT_MS = 60_000

type Unmount = () => Promise<void>

/** The one thing that a hot reload hands from a copy of the client to the next. */
const MOUNTED = Symbol.for('dsh-rollback.mounted')
const page = globalThis as { [MOUNTED]?: Promise<Unmount | undefined> }

/**
 * The boot entry is a stub: it asks for no service and never throws, as either
 * would stop DSH booting. The client hangs on the root context, where it stays
 * when DSH unloads an entry that a graph frame omits.
 */
export function definePlugin(id: string, styles: Style[], loaders: FeatureLoaders) {
  return {
    name: id,
    apply(context: Context): void {
      const { root } = context
      const previous = page[MOUNTED]
      page[MOUNTED] = (async () => {
        await (await previous)?.()
        return mountClient(root, id, styles, loaders)
      })().catch((error: unknown) => {
        reportFault('client', error)
        return undefined
      })
    },
  }
}

async function mountClient(root: Context, id: string, styles: Style[], loaders: FeatureLoaders): Promise<Unmount> {
  const removeStyles = keepStyles(id, styles)
  const features = new Map<string, Feature>()
  for (const [name, load] of Object.entries(loaders)) {
    try {
      features.set(name, (await load()).mount)
    } catch (error) {
      reportFault(name, error)
    }
  }
  const overdue = setTimeout(() => reportFault('client', 'DSH has no "slots" or no "sessions" service'), SERVICES_TIMEOUT_MS)
  const fiber = root.inject(['slots', 'sessions'], (scope) => {
    clearTimeout(overdue)
    bindServices(scope)
    followLocale(scope)
    for (const [name, mount] of features) scope.effect(() => mountFeature(name, mount))
  })
  return async () => {
    clearTimeout(overdue)
    await fiber.dispose()
    removeStyles()
    clearFaults()
  }
}
