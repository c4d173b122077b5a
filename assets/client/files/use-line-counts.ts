import { useEffect, useMemo, useState } from 'react'
import { api, type DiffSource } from '../api/client'
import type { FileChange, LineCounts } from '../api/types'

const MAX_PATHS_PER_REQUEST = 500

/** Line counts for the files on show. A list brings those of its first files only. */
export function useLineCounts(source: DiffSource, shown: FileChange[]): (file: FileChange) => LineCounts {
  const cache = useMemo(() => ({ source, asked: new Set<string>(), counts: new Map<string, LineCounts>() }), [source])
  const [, setAnswers] = useState(0)
  useEffect(() => {
    const paths = shown
      .filter(({ path, added, summary }) => added === undefined && !summary && !cache.asked.has(path))
      .slice(0, MAX_PATHS_PER_REQUEST)
      .map(({ path }) => path)
    if (paths.length === 0) return
    for (const path of paths) cache.asked.add(path)
    api.stats({ ...cache.source, paths }).then(
      ({ files }) => {
        for (const file of files) cache.counts.set(file.path, file)
        setAnswers((answers) => answers + 1)
      },
      // The rows do without counts. Opening one shows the reason.
      () => undefined,
    )
  }, [cache, shown])
  return (file) => cache.counts.get(file.path) ?? file
}
