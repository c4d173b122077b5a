export function createPlugin(): { apply(): void } {
  return { apply() {} }
}
