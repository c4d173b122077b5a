const POLL_MS = 20

/** Resolves with the first truthy result of `probe`, or with undefined at the deadline. */
export async function waitFor<T>(probe: () => T, timeoutMs: number): Promise<T | undefined> {
  const deadline = Date.now() + timeoutMs
  for (;;) {
    const result = probe()
    if (result) return result
    if (Date.now() > deadline) return undefined
    await new Promise((resolve) => setTimeout(resolve, POLL_MS))
  }
}
