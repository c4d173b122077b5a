// Plain DOM, because it must work when React or DSH's slots are what failed.
import { language, type Catalogue } from './locale'

const messages: Catalogue<(part: string, cause: string) => string> = {
  en: (part, cause) => `dsh-rollback: "${part}" has stopped working: ${cause}`,
  zh: (part, cause) => `dsh-rollback：“${part}”已停止工作：${cause}`,
}

const faults = new Map<string, string>()
const bar = Object.assign(document.createElement('div'), { className: 'dsh-toc-bar', role: 'alert' })

function draw(): void {
  bar.textContent = [...faults].map(([part, cause]) => messages[language.get()](part, cause)).join('\n')
  if (faults.size > 0) document.body.append(bar)
  else bar.remove()
}

language.subscribe(draw)
bar.addEventListener('click', clearFaults)

export function reportFault(part: string, error: unknown): void {
  console.error(`dsh-rollback: ${part}`, error)
  faults.set(part, error instanceof Error ? error.message : String(error))
  draw()
}

export function clearFaults(): void {
  faults.clear()
  draw()
}
