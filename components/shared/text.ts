import browser from 'webextension-polyfill';
import type { WxtI18n } from 'wxt/browser';
import { RefusedError } from '../../lib/messages/client';
import type { Reason, State } from '../../lib/model/vocabulary';

/** WXT generates these from the English strings, so a missing one fails the type check. */
export type MessageKey = Parameters<WxtI18n['getMessage']>[0];

export function t(key: MessageKey, ...values: (string | number)[]): string {
  return browser.i18n.getMessage(key, values.map(String));
}

export function stateText({ state, reason }: { state: State; reason: Reason | null }): string {
  return reason ? t('alert_headline', t(`state_${state}`), t(`reason_${reason}`)) : t(`state_${state}`);
}

export function failureText(error: unknown): string {
  return error instanceof RefusedError ? error.message : t('error_general');
}

export function hostOf(origin: string): string {
  return new URL(origin).host;
}
