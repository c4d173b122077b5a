import { composerField } from './dom'
import { optionalService, service, type InputState } from './services'

/** An unsent message. It holds files, not DSH's ids for them, because those belong to one session. */
export interface Draft {
  text: string
  files: File[]
}

export interface Composer {
  read(): Draft
  write(draft: Draft): void
}

/** Up to 0.1.1 the draft holds only a chip's label, such as a file's name without its folder. */
function plainText({ draft, occurrences = [] }: InputState): string {
  return occurrences.reduceRight(
    (text, { offset, length, clipboardText }) =>
      text.startsWith(clipboardText, offset) ? text : text.slice(0, offset) + clipboardText + text.slice(offset + length),
    draft,
  )
}

/** The composer of a session on show. It stays usable for a moment after the session has left the screen. */
export function composerOf(sessionId: string): Composer | undefined {
  const conversation = optionalService('conversation')
  const scope = service('sessions').scope(sessionId)
  if (!conversation || !scope) return undefined
  const input = conversation.input.for(scope)
  const attachedIds = () => {
    const state = input.state.getSnapshot()
    return [...(state.attachmentIds ?? state.imageIds ?? [])]
  }
  return {
    read() {
      const ids = attachedIds()
      const attached = conversation.resolveDraftAttachments?.(ids) ?? conversation.draftImages?.(ids) ?? []
      return { text: plainText(input.state.getSnapshot()), files: attached.map(({ file }) => file) }
    },
    write({ text, files }) {
      input.setDraft(text)
      for (const id of attachedIds()) {
        input.removeAttachment?.(id)
        input.removeImage?.(id)
        conversation.releaseDraftAttachment?.(id)
        conversation.releaseDraftImage?.(id)
      }
      if (files.length === 0) return
      const created = conversation.createDrafts?.(sessionId, files, false) ?? conversation.createDraftImages?.(files) ?? []
      const ids = created.map(({ id }) => id)
      if (!(input.addAttachments?.(ids) ?? input.addImages?.(ids))) throw new Error('the composer refused the attachments')
    },
  }
}

export function focusComposer(): void {
  const field = composerField()
  field?.focus({ preventScroll: true })
  if (field instanceof HTMLTextAreaElement) field.setSelectionRange(field.value.length, field.value.length)
}
