// What the user should know of the proxy: that a prompt is waiting, or that something is wrong.
import { useEffect, useState } from 'react'
import { connection, onEvent } from '../api/events'
import { useProblemText } from '../api/problems'
import type { Feature } from '../host/feature'
import { useMessages } from '../host/locale'
import type { SlotProps } from '../host/services'
import { count } from '../lib/plural'
import { Store, useSelection, useStore } from '../lib/store'
import { timeline, timelineProblem } from '../session/timeline'
import { DockLine } from '../ui/DockLine'

/** Shorter waits and outages would only flicker. */
const NOTICEABLE_MS = 500

const waiting = {
  en: (files: number) => `Saving a checkpoint before your message is sent… ${count(files, 'file')} read`,
  zh: (files: number) => `正在保存检查点，随后发送消息…已读取 ${files} 个文件`,
}

const capture = new Store<{ sessionId: string; files: number } | undefined>(undefined)
/** What became of an interrupted rewind, and when this tab heard of it. */
const recovery = new Store<{ completed: boolean; time: number } | undefined>(undefined)
const dismissedWarning = new Store<string | undefined>(undefined)

function useLasting(condition: boolean): boolean {
  const [lasting, setLasting] = useState(false)
  useEffect(() => {
    if (!condition) return
    const timer = setTimeout(() => setLasting(true), NOTICEABLE_MS)
    return () => {
      clearTimeout(timer)
      setLasting(false)
    }
  }, [condition])
  return condition && lasting
}

function Status({ sessionId }: SlotProps) {
  const describe = useProblemText()
  const waitingText = useMessages(waiting)
  const progress = useStore(capture)
  const recovered = useStore(recovery)
  const warning = useSelection(timeline, (current) => current?.warning)
  const dismissed = useStore(dismissedWarning)
  const unanswered = useStore(timelineProblem)
  const outage = useStore(connection) === 'lost' ? (unanswered ?? 'offline') : unanswered
  const isWaiting = useLasting(progress?.sessionId === sessionId)
  const isOut = useLasting(outage !== undefined)
  return (
    <>
      {isOut && outage && <DockLine icon="warning" text={describe(outage)} />}
      {warning && warning.message !== dismissed && (
        <DockLine icon="warning" text={describe(warning)} onDismiss={() => dismissedWarning.set(warning.message)} />
      )}
      {recovered && (
        <DockLine icon="warning" text={describe(recovered.completed ? 'recovered-completed' : 'recovered-reverted')} onDismiss={() => recovery.set(undefined)} />
      )}
      {isWaiting && progress && <DockLine icon="busy" text={waitingText(progress.files)} />}
    </>
  )
}

/** Beside a later rewind, it would seem to speak of that one. */
function dropOutdatedRecovery(): void {
  if ((timeline.get()?.lastOperation?.time ?? 0) > (recovery.get()?.time ?? Infinity)) recovery.set(undefined)
}

export const mount: Feature = (scope) => {
  scope.onUnmount(onEvent('capture', (event) => capture.set(event.done ? undefined : event)))
  scope.onUnmount(connection.subscribe(() => capture.set(undefined)))
  scope.onUnmount(onEvent('notice', ({ completed }) => recovery.set({ completed, time: Date.now() })))
  scope.onUnmount(timeline.subscribe(dropOutdatedRecovery))
  scope.fill('dock', Status, -20)
}
