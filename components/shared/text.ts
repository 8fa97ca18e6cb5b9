import browser from 'webextension-polyfill';
import type { WxtI18n } from 'wxt/browser';
import { RefusedError } from '../../lib/messages/client';
import type { Detail, Reason, State } from '../../lib/model/vocabulary';

/** WXT generates these from the English strings, so a missing one fails the type check. */
export type MessageKey = Parameters<WxtI18n['getMessage']>[0];

export function t(key: MessageKey, ...values: (string | number)[]): string {
  return browser.i18n.getMessage(key, values.map(String));
}

interface Stated {
  state: State;
  reason: Reason | null;
  detail?: Detail | null;
  /** Empty for a terminal agent. */
  site?: string;
}

export function stateText({ state, reason, detail, site }: Stated): string {
  if (reason === 'went_quiet') return t('alert_headline', t('alert_went_quiet'), t('row_may_be_ready'));
  const name = t(`state_${state}`);
  if (reason === 'unsupported' && site === '') return t('alert_headline', name, t('row_unknown_format'));
  if (reason) return t('alert_headline', name, t(`reason_${reason}`));
  return detail ? t('alert_headline', name, t(`detail_${detail}`)) : name;
}

export function failureText(error: unknown): string {
  return error instanceof RefusedError ? error.message : t('error_general');
}

/** Empty for a terminal agent, which has no origin. */
export function hostOf(origin: string): string {
  return origin && new URL(origin).host;
}
