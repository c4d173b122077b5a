/** "1 file", "1,200 files". For English texts; Chinese needs no plural. */
export function count(n: number, noun: string): string {
  return `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`
}
