import type { Image } from '../api/types'
import type { Draft } from '../host/composer'

export const EMPTY_DRAFT: Draft = { text: '', files: [] }

export const isEmpty = (draft: Draft): boolean => draft.text === '' && draft.files.length === 0

export function draftOf(text: string, images: Image[]): Draft {
  const files = images.map(({ mediaType, data, name }) => {
    const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0))
    return new File([bytes], name ?? '', { type: mediaType })
  })
  return { text, files }
}

/** Both drafts in one, the first on top. */
export function joinDrafts(first: Draft, second: Draft): Draft {
  const texts = new Set([first.text, second.text].filter((text) => text !== ''))
  return { text: [...texts].join('\n\n'), files: [...first.files, ...second.files] }
}

/** Reverses `joinDrafts`, unless the first draft's text has been changed since. */
export function withoutDraft(joined: Draft, first: Draft): Draft {
  const top = first.text === '' ? '' : `${first.text}\n\n`
  if (!`${joined.text}\n\n`.startsWith(top)) return joined
  return { text: joined.text.slice(top.length), files: joined.files.filter((file) => !first.files.includes(file)) }
}
