import { useCallback, useEffect, useRef } from 'react'
import { api } from '../api/client'
import { useProblemText } from '../api/problems'
import { useReply } from '../api/use-reply'
import { useMessages } from '../host/locale'
import { Modal } from '../host/primitives'
import { Note } from '../ui/Note'
import { FileList } from './FileList'
import { messages } from './messages'

interface Props {
  source: { sessionId: string; turn: number }
  opener: HTMLElement
  onClose: () => void
}

/** What one turn did to the files. */
export function Changes({ source, opener, onClose }: Props) {
  const t = useMessages(messages)
  const describe = useProblemText()
  const { reply, problem } = useReply(useCallback(() => api.changes(source), [source]))
  const body = useRef<HTMLDivElement>(null)
  // DSH's dialog leaves the focus where it was.
  useEffect(() => {
    body.current?.focus()
    return () => opener.focus({ preventScroll: true })
  }, [opener])

  function content() {
    if (problem) return <Note tone="error">{describe(problem)}</Note>
    if (!reply) return t.loading
    return reply.files.length > 0 ? <FileList files={reply.files} source={source} /> : t.noChanges
  }

  return (
    <Modal open title={t.changesOf(source.turn)} closeLabel={t.close} className="dsh-rb-changes" onClose={onClose}>
      <div ref={body} className="dsh-rb-changes-body" tabIndex={-1}>
        {content()}
      </div>
    </Modal>
  )
}
