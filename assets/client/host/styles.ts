export interface Style {
  id: string
  css: string
}

/**
 * Keeps one tag per style in the page. DSH removes them on a hot reload, and
 * also when a graph frame omits our entry, which the client outlives.
 */
export function keepStyles(pluginId: string, styles: Style[]): () => void {
  const served = [...document.querySelectorAll<HTMLStyleElement>(`style[data-plugin="${pluginId}"]`)]
  const tags = styles.map(({ id, css }) => {
    const tag = served.find((candidate) => candidate.dataset.pluginCss === id) ?? document.createElement('style')
    Object.assign(tag.dataset, { plugin: pluginId, pluginCss: id })
    if (tag.textContent !== css) tag.textContent = css
    return tag
  })
  const putBack = () => document.head.append(...tags.filter((tag) => !tag.isConnected))
  const observer = new MutationObserver(putBack)
  observer.observe(document.head, { childList: true })
  putBack()
  return () => {
    observer.disconnect()
    for (const tag of tags) tag.remove()
  }
}
