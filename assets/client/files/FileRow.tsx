import { memo, useState } from 'react'
import type { DiffSource } from '../api/client'
import type { FileChange, LineCounts, PlannedFile } from '../api/types'
import { useMessages } from '../host/locale'
import { Icon } from '../ui/icons'
import { DiffView } from './DiffView'
import { messages } from './messages'

interface Props {
  file: FileChange | PlannedFile
  counts: LineCounts
  source: DiffSource
  startsOpen: boolean
  ticked?: boolean
  onTick?: (paths: string[], ticked: boolean) => void
}

export const FileRow = memo(function FileRow({ file, counts, source, startsOpen, ticked, onTick }: Props) {
  const t = useMessages(messages)
  const [open, setOpen] = useState(startsOpen)
  const { path, action } = file
  const origin = 'origin' in file ? file.origin : undefined
  const nameAt = path.lastIndexOf('/') + 1
  return (
    <li className="dsh-rb-file" data-origin={origin} data-ticked={ticked}>
      <div className="dsh-rb-file-line">
        {onTick && <input type="checkbox" aria-label={t.tick(path)} checked={ticked} onChange={() => onTick([path], !ticked)} />}
        <button type="button" aria-expanded={open} disabled={counts.summary !== undefined} onClick={() => setOpen(!open)}>
          <Icon name="next" />
          <span className="dsh-rb-path" title={path}>
            <span>{path.slice(0, nameAt)}</span>
            <span>{path.slice(nameAt)}</span>
          </span>
          {origin && origin !== 'turn' && (
            <span className="dsh-rb-origin" title={t.originHint[origin]}>
              {t.origin[origin]}
            </span>
          )}
          <span className="dsh-rb-counts">
            {counts.summary && t.summary[counts.summary]}
            {Boolean(counts.added) && <ins>+{counts.added}</ins>}
            {Boolean(counts.removed) && <del>−{counts.removed}</del>}
          </span>
          <span className="dsh-rb-verb" data-action={action}>
            {(origin ? t.will : t.did)[action]}
          </span>
        </button>
      </div>
      {open && !counts.summary && <DiffView source={source} path={path} />}
    </li>
  )
})
