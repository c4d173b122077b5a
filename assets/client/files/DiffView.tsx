import { useCallback } from 'react'
import { api, type DiffSource } from '../api/client'
import { useProblemText } from '../api/problems'
import type { Diff } from '../api/types'
import { useReply } from '../api/use-reply'
import { useMessages } from '../host/locale'
import { messages } from './messages'

function Hunk({ oldStart, newStart, lines }: Diff['hunks'][number]) {
  let [oldLine, newLine] = [oldStart, newStart]
  return (
    <div className="dsh-rb-hunk">
      {lines.map((line, index) => {
        const sign = line.charAt(0)
        const number = sign === '-' ? oldLine : newLine
        if (sign !== '+') oldLine++
        if (sign !== '-') newLine++
        const Line = sign === '+' ? 'ins' : sign === '-' ? 'del' : 'span'
        return (
          <Line key={index} data-gutter={`${number} ${sign}`}>
            {line.slice(1)}
          </Line>
        )
      })}
    </div>
  )
}

export function DiffView({ source, path }: { source: DiffSource; path: string }) {
  const t = useMessages(messages)
  const describe = useProblemText()
  const { reply, problem } = useReply(useCallback(() => api.diff({ ...source, path }), [source, path]))
  if (!reply) return <p className="dsh-rb-diff-note">{problem ? describe(problem) : t.loading}</p>
  if (reply.hunks.length === 0) return <p className="dsh-rb-diff-note">{t.noLines}</p>
  return (
    <>
      <div className="dsh-rb-diff">
        {reply.hunks.map((hunk, index) => (
          <Hunk key={index} {...hunk} />
        ))}
      </div>
      {reply.truncated && <p className="dsh-rb-diff-note">{t.truncated}</p>}
    </>
  )
}
