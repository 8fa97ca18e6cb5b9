import type { VNode } from 'preact';
import browser, { type Permissions } from 'webextension-polyfill';
import { RefusedError } from '../../lib/messages/client';
import { Button } from '../shared/controls';
import { t } from '../shared/text';
import { useNextThreadShortcut } from '../shared/use-shortcut';
import { Card, Line } from './field';
import { Choice, Toggle } from './settings';

const TAB_MARKS = ['off', 'icon', 'title'] as const;
/** Chrome's alone, so the polyfill's types do not list it. */
const POWER = { permissions: ['power'] } as unknown as Permissions.Permissions;

async function requestPower(on: boolean): Promise<void> {
  if (on && !(await browser.permissions.request(POWER))) throw new RefusedError(t('error_permission'));
}

function editShortcuts(): Promise<unknown> {
  return import.meta.env.FIREFOX
    ? browser.commands.openShortcutSettings()
    : browser.tabs.create({ url: 'chrome://extensions/shortcuts' });
}

export function Browser(): VNode {
  return (
    <Card>
      <Choice path="tabMark" label={t('option_tab_mark')} choices={TAB_MARKS} nameOf={(mark) => t(`mark_${mark}`)} />
      {!import.meta.env.FIREFOX && (
        <Toggle
          path="keepComputerAwake"
          label={t('option_awake')}
          hint={t('option_awake_hint')}
          prepare={requestPower}
        />
      )}
      <Line label={t('command_next_thread')}>
        <kbd>{useNextThreadShortcut()}</kbd>
        <Button onClick={editShortcuts}>{t('shortcut_change')}</Button>
      </Line>
      <Line label={t('option_keys')} hint={t('option_keys_hint')} />
    </Card>
  );
}
