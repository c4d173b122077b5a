/** How much of a prompt a row is given. It has room for less. */
const EXCERPT_LENGTH = 80
/** In columns, of which a Chinese character takes two: what a row can show, and what stays before a match. */
const VISIBLE_COLUMNS = 28
const LEAD_COLUMNS = 12

/**
 * Drops the differences that a search ignores: case, and the full-width forms
 * that Chinese input methods type. Every character keeps its index.
 */
export function fold(text: string): string {
  return text
    .replace(/[İ！-～]/g, (character) => character.normalize('NFKD').charAt(0))
    .toLowerCase()
    .replaceAll('ς', 'σ')
}

export function oneLine(text: string): string {
  return text.normalize().replace(/\s{2,}|[^\S ]/g, ' ').trim()
}

/** The words that a prompt must all contain. */
export function termsOf(query: string): string[] {
  return fold(oneLine(query)).split(' ').filter(Boolean)
}

export interface Searchable {
  text: string
  folded: string
}

export function search<Item extends Searchable>(items: Item[], terms: string[]): Item[] {
  return terms.length === 0 ? items : items.filter(({ folded }) => terms.every((term) => folded.includes(term)))
}

/** The index that is `columns` to the left of `end`, and not inside a surrogate pair. */
function stepBack(text: string, end: number, columns: number): number {
  let index = end
  for (let left = columns; index > 0 && left > 0; index--) left -= text.charCodeAt(index - 1) >= 0x2e80 ? 2 : 1
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index
}

function excerptStart({ text, folded }: Searchable, terms: string[]): number {
  const [first] = terms.map((term) => ({ at: folded.indexOf(term), term })).sort((a, b) => a.at - b.at)
  if (!first || stepBack(text, first.at + first.term.length, VISIBLE_COLUMNS) === 0) return 0
  const start = stepBack(text, first.at, LEAD_COLUMNS)
  return start === 0 ? 0 : start + text.slice(start, first.at).indexOf(' ') + 1
}

/** The part of a matching prompt that shows its first match, in pieces. Those at odd indexes are matches. */
export function excerpt(item: Searchable, terms: string[]): string[] {
  const start = excerptStart(item, terms)
  const text = item.text.slice(start, start + EXCERPT_LENGTH)
  const matched = new Uint8Array(text.length)
  for (const term of terms) {
    const folded = item.folded.slice(start, start + text.length + term.length)
    for (let at = folded.indexOf(term); at >= 0; at = folded.indexOf(term, at + 1)) matched.fill(1, at, at + term.length)
  }
  const edges = [...matched.keys()].filter((index) => matched[index] !== (matched[index - 1] ?? 0))
  return [0, ...edges].map((from, piece) => (piece === 0 && start > 0 ? '…' : '') + text.slice(from, edges[piece]))
}
