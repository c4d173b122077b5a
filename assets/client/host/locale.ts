import { Store, useStore } from '../lib/store'
import type { Context } from './services'

type Language = 'en' | 'zh'

/** One feature's texts. Type `zh` as `typeof en`, so that a missing text does not compile. */
export type Catalogue<Messages> = Record<Language, Messages>

const languageOf = (tag: string): Language => (tag.startsWith('zh') ? 'zh' : 'en')

export const language = new Store(languageOf(navigator.language))

export function followLocale(context: Context): void {
  context.inject(['locale'], (scope) => {
    const locale = scope.get('locale')
    if (!locale) return
    const adopt = () => language.set(languageOf(locale.getSnapshot().active))
    adopt()
    scope.effect(() => locale.subscribe(adopt))
  })
}

export function useMessages<Messages>(catalogue: Catalogue<Messages>): Messages {
  return catalogue[useStore(language)]
}
