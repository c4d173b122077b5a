import { useEffect, useLayoutEffect, useMemo, useRef, useState, type KeyboardEvent } from 'react'
import { createPortal } from 'react-dom'
import type { Prompt } from '../api/types'
import { useMessages } from '../host/locale'
import { coverRow, scrollClearOfComposer } from '../host/seats'
import { isComposing, MODIFIER } from '../lib/keys'
import { useStore } from '../lib/store'
import { closeEditor, saveEdit, type Edit } from './edits'
import { messages } from './messages'
import { Review } from './review'
import { ReviewForm } from './ReviewForm'

interface Props {
  row: HTMLElement
  sessionId: string
  turn: number
  prompt: Prompt
  edit: Edit
}

/** Takes the place of a prompt's bubble. */
export function Editor({ row, sessionId, turn, prompt, edit }: Props) {
  const t = useMessages(messages)
  const review = useMemo(() => new Review({ kind: 'edit', sessionId, turn }), [sessionId, turn])
  const { sending } = useStore(review.state)
  const text = useStore(edit.text)
  const summoned = useStore(edit.summoned)
  const field = useRef<HTMLTextAreaElement>(null)
  const [cover] = useState(() => document.createElement('div'))

  useLayoutEffect(() => coverRow(row, cover), [row, cover])
  useEffect(() => {
    if (!summoned || !field.current) return
    edit.summoned.set(false)
    field.current.focus({ preventScroll: true })
    field.current.selectionStart = field.current.value.length
    // The caret is at the end, which a long prompt has out of sight.
    field.current.parentElement?.scrollTo({ top: field.current.offsetHeight })
    scrollClearOfComposer(cover)
  }, [edit, summoned, cover])

  const ready = text.trim() !== '' || prompt.images > 0
  const save = () => {
    if (ready) void saveEdit(prompt.id, edit, review)
  }
  const cancel = () => {
    if (sending) return
    closeEditor(prompt.id)
    requestAnimationFrame(() => edit.opener.focus({ preventScroll: true }))
  }
  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event.nativeEvent)) return
    if (event.key === 'Escape') cancel()
    else if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) save()
    else return
    event.preventDefault()
    event.stopPropagation()
  }

  return createPortal(
    <div className="dsh-rb-editor" tabIndex={-1} onKeyDown={onKeyDown}>
      {/* The wrapper repeats the text unseen, which makes the field grow with it. */}
      <div className="dsh-rb-field" data-text={text}>
        <textarea ref={field} rows={1} aria-label={t.editLabel} value={text} readOnly={sending} onChange={({ target }) => edit.text.set(target.value)} />
      </div>
      <p className="dsh-rb-hint">
        {prompt.images > 0 && <span>{t.keepsImages(prompt.images)}</span>}
        <span>{t.editHint(MODIFIER)}</span>
      </p>
      <ReviewForm review={review} ready={ready} onConfirm={save} onCancel={cancel} />
    </div>,
    cover,
  )
}
