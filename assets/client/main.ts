import { definePlugin } from './host/plugin'
import type { Style } from './host/styles'

/** Package inject calls this with the boot entry's id and the minified style sheets. */
export function createPlugin(id: string, styles: Style[]) {
  return definePlugin(id, styles, {
    session: () => import('./session'),
    status: () => import('./status'),
    rewind: () => import('./rewind'),
    outline: () => import('./outline'),
  })
}
