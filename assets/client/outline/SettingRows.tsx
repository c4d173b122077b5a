import { useEffect, useId, useMemo } from 'react'
import { useProblemText } from '../api/problems'
import { useMessages } from '../host/locale'
import { currentSession } from '../host/sessions'
import { useStore } from '../lib/store'
import { messages } from './messages'
import { gitSettingOf, outlineSetting, type Setting } from './setting'

interface Wording {
  title: string
  hint: string
}

function Switch({ setting, id }: { setting: Setting; id: string }) {
  const describe = useProblemText()
  const { on, readProblem, writeProblem } = useStore(setting.state)
  const problem = readProblem ?? writeProblem
  return (
    <>
      <button
        type="button"
        role="switch"
        aria-checked={on ?? false}
        aria-labelledby={`${id}title`}
        aria-describedby={`${id}hint`}
        disabled={on === undefined || readProblem !== undefined}
        onClick={() => void setting.change(!on)}
      />
      {problem && <p role="alert">{describe(problem)}</p>}
    </>
  )
}

function SettingRow({ title, hint, setting }: Wording & { setting?: Setting }) {
  const id = useId()
  return (
    <div className="dsh-toc-setting">
      <div id={`${id}title`}>{title}</div>
      <p id={`${id}hint`}>{hint}</p>
      {setting && <Switch setting={setting} id={id} />}
    </div>
  )
}

export function OutlineSettingRow() {
  const t = useMessages(messages)
  useEffect(() => void outlineSetting.refresh(), [])
  return <SettingRow title={t.title} hint={t.outlineHint} setting={outlineSetting} />
}

export function GitSettingRow() {
  const t = useMessages(messages)
  const sessionId = useStore(currentSession)
  const setting = useMemo(() => (sessionId === undefined ? undefined : gitSettingOf(sessionId)), [sessionId])
  useEffect(() => setting?.follow(), [setting])
  return <SettingRow title={t.gitTitle} hint={setting ? t.gitHint : t.gitNeedsSession} setting={setting} />
}
