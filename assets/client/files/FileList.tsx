import { useMemo, useState } from 'react'
import type { DiffSource } from '../api/client'
import type { FileChange, PlannedFile } from '../api/types'
import { useMessages } from '../host/locale'
import { FileRow } from './FileRow'
import { messages } from './messages'
import { useLineCounts } from './use-line-counts'

const PAGE_SIZE = 100
/** A longer list gets a filter, and its diffs start closed. */
export const SHORT_LIST = 8

interface Props<File> {
  files: File[]
  /** Must keep its identity between renders. */
  source: DiffSource
  /** Given for a plan, whose files have ticks. */
  ticks?: { has: (file: File) => boolean; set: (paths: string[], ticked: boolean) => void }
}

export function FileList<File extends FileChange | PlannedFile>({ files, source, ticks }: Props<File>) {
  const t = useMessages(messages)
  const [filter, setFilter] = useState('')
  const [limit, setLimit] = useState(PAGE_SIZE)
  const matches = useMemo(() => {
    const needle = filter.trim().toLowerCase()
    return files.filter(({ path }) => path.toLowerCase().includes(needle))
  }, [files, filter])
  const shown = useMemo(() => matches.slice(0, limit), [matches, limit])
  const countsOf = useLineCounts(source, shown)
  const tickedCount = ticks ? matches.filter(ticks.has).length : 0

  return (
    <div className="dsh-rb-files">
      {files.length > SHORT_LIST && (
        <div className="dsh-rb-file-line dsh-rb-file-tools">
          {ticks && (
            <input
              type="checkbox"
              aria-label={t.tickAll}
              checked={tickedCount > 0}
              ref={(box) => {
                if (box) box.indeterminate = tickedCount > 0 && tickedCount < matches.length
              }}
              onChange={({ target }) => ticks.set(matches.map(({ path }) => path), target.checked)}
            />
          )}
          <input
            type="text"
            aria-label={t.filter}
            placeholder={t.filter}
            value={filter}
            onChange={({ target }) => {
              setFilter(target.value)
              setLimit(PAGE_SIZE)
            }}
          />
        </div>
      )}
      <ul>
        {shown.map((file) => (
          <FileRow
            key={file.path}
            file={file}
            counts={countsOf(file)}
            source={source}
            startsOpen={!ticks && files.length <= SHORT_LIST}
            ticked={ticks?.has(file)}
            onTick={ticks?.set}
          />
        ))}
      </ul>
      {matches.length === 0 && <p className="dsh-rb-diff-note">{t.noMatch}</p>}
      {matches.length > limit && (
        <button type="button" className="dsh-rb-link" onClick={() => setLimit(limit + PAGE_SIZE)}>
          {t.showMore(matches.length - limit)}
        </button>
      )}
    </div>
  )
}
