import browser from 'webextension-polyfill';
import type { Attention, State } from '../../model/vocabulary';
import { translate } from './translate';
import type { BadgeCounts } from './types';

const COLORS: Record<Attention, string> = {
  none: '#5b6472',
  informational: '#15803d',
  user_action: '#b45309',
  urgent_recovery: '#c62828',
};

const TOOLTIP_ORDER: readonly State[] = ['blocked', 'waiting_for_user', 'completed', 'stalled', 'unknown', 'running'];

function tooltip({ byState }: BadgeCounts): string {
  const lines = TOOLTIP_ORDER.filter((state) => byState[state]).map((state) =>
    translate('tooltip_count', translate(`state_${state}`), String(byState[state])),
  );
  return [translate('app_name'), ...(lines.length > 0 ? lines : [translate('tooltip_idle')])].join('\n');
}

let shownIcon: string | undefined;

/** Only when it changes: the browser loads and decodes the files each time, and the monitor's next step waits. */
async function showIcon(prefix: string): Promise<void> {
  if (prefix === shownIcon) return;
  await browser.action.setIcon({ path: { 16: `/icons/${prefix}16.png`, 32: `/icons/${prefix}32.png` } });
  shownIcon = prefix;
}

export async function showBadge(counts: BadgeCounts): Promise<void> {
  const { action } = browser;
  await Promise.all([
    action.setBadgeText({ text: counts.needAttention > 0 ? String(counts.needAttention) : '' }),
    action.setBadgeBackgroundColor({ color: COLORS[counts.highest] }),
    action.setBadgeTextColor({ color: '#ffffff' }),
    action.setTitle({ title: tooltip(counts) }),
    showIcon(counts.byState.running ? 'running-' : ''),
  ]);
}
