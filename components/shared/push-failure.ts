/** Why pushes do not arrive, as the options and the inbox both tell it. */
import { useEffect, useState } from 'preact/hooks';
import browser, { type Permissions } from 'webextension-polyfill';
import { RefusedError } from '../../lib/messages/client';
import type { Snapshot } from '../../lib/messages/views';
import { PUSH_DATA_TYPES, type PushFailure, type PushProblem, pushHostPattern } from '../../lib/settings/push';
import { hostOf, type MessageKey, t } from './text';
import { dateAndTime } from './time';

const ADVICE: Record<Exclude<PushProblem, 'permission'>, MessageKey> = {
  connection: 'push_check_connection',
  token: 'push_check_token',
  topic: 'push_check_topic',
  address: 'push_check_address',
  chat: 'push_check_chat',
  user: 'push_check_user',
  origin: 'push_check_origin',
  redirect: 'push_check_redirect',
  quota: 'push_check_quota',
  rate: 'push_check_rate',
  server: 'push_check_server',
};

function permissionsFor(pattern: string): Permissions.Permissions {
  return { origins: [pattern], ...(import.meta.env.FIREFOX && { data_collection: [...PUSH_DATA_TYPES] }) };
}

/** The browser prompts only within a user's gesture, so nothing may be awaited before this. */
export async function requestPushAccess(pattern: string): Promise<void> {
  if (!(await browser.permissions.request(permissionsFor(pattern)))) throw new RefusedError(t('error_permission'));
}

function useLacksAccess(pattern: string | null): boolean {
  const [lacking, setLacking] = useState<string | null>(null);
  useEffect(() => {
    if (pattern === null) return;
    const check = async (): Promise<void> =>
      setLacking((await browser.permissions.contains(permissionsFor(pattern))) ? null : pattern);
    const changes = [browser.permissions.onAdded, browser.permissions.onRemoved];
    for (const change of changes) change.addListener(check);
    void check();
    return () => {
      for (const change of changes) change.removeListener(check);
    };
  }, [pattern]);
  return pattern !== null && lacking === pattern;
}

function failureSummary({ at, status }: PushFailure): string {
  return status === null ? t('push_failed_silent', dateAndTime(at)) : t('push_failed_status', dateAndTime(at), status);
}

export interface PushTrouble {
  text: string;
  /** Present when the browser's prompt mends it. */
  grant?(): Promise<void>;
}

/** Missing access is told at once, before any push is lost to it. */
export function usePushTrouble({
  settings,
  pushFailure,
}: Pick<Snapshot, 'settings' | 'pushFailure'>): PushTrouble | null {
  const pattern = pushHostPattern(settings.push);
  const lacksAccess = useLacksAccess(pattern);
  if (pattern === null) return null;
  if (lacksAccess)
    return { text: t('push_no_access', hostOf(settings.push.url)), grant: () => requestPushAccess(pattern) };
  if (!pushFailure || pushFailure.problem === 'permission') return null;
  const summary = failureSummary(pushFailure);
  return { text: pushFailure.problem ? `${summary} ${t(ADVICE[pushFailure.problem])}` : summary };
}
