// The outline rail, and the rows that we add to DSH's settings.
import { useEffect } from 'react'
import { column, watchColumn } from '../host/column'
import type { Feature } from '../host/feature'
import { useSelection } from '../lib/store'
import { PinButton } from './PinButton'
import { Rail } from './Rail'
import { outlineSetting } from './setting'
import { GitSettingRow, OutlineSettingRow } from './SettingRows'

const useIsOn = () => useSelection(outlineSetting.state, ({ on }) => on === true)

function RailIfOn() {
  const isOn = useIsOn()
  useEffect(() => (isOn ? watchColumn() : undefined), [isOn])
  return isOn && <Rail />
}

function HeaderButton() {
  const inChat = useSelection(column, (box) => box !== undefined)
  return useIsOn() && inChat && <PinButton place="header" />
}

export const mount: Feature = (scope) => {
  scope.onUnmount(outlineSetting.follow())
  scope.fill('overlay', RailIfOn)
  scope.fill('header', HeaderButton)
  scope.fill('settings', OutlineSettingRow, 30)
  scope.fill('settings', GitSettingRow, 31)
}
