import type { VNode } from 'preact';
import browser, { type Permissions } from 'webextension-polyfill';
import { RefusedError } from '../../lib/messages/client';
import { KeyLegend } from '../shared/key-legend';
import { NextThreadShortcut } from '../shared/shortcut';
import { t } from '../shared/text';
import { Card, Line } from './field';
import { Choice, Toggle } from './settings';

const TAB_MARKS = ['off', 'icon', 'title'] as const;
/** Chrome's alone, so the polyfill's types do not list it. */
const POWER = { permissions: ['power'] } as unknown as Permissions.Permissions;

async function requestPower(on: boolean): Promise<void> {
  if (on && !(await browser.permissions.request(POWER))) throw new RefusedError(t('error_permission'));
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
        <NextThreadShortcut />
      </Line>
      <Line label={t('option_keys')}>
        <KeyLegend />
      </Line>
    </Card>
  );
}
