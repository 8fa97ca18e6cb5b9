/** Changing the settings, and deleting what is stored. */
import type { Answer, Refusal } from '../../messages/requests';
import { applyPatch } from '../../settings/patch';
import { hasSecretAddress, pushHostPattern } from '../../settings/push';
import { DEFAULT_SETTINGS, publicSettings, type Settings } from '../../settings/settings';
import { hostPattern } from '../../settings/site-address';
import type { Monitor } from '../monitor';
import { hasText, withoutText } from '../record';
import { keptValue } from '../storage/schema';
import type { Stored } from '../storage/values';
import { forgetUndo } from './undo';

/** When titles or all data were last erased, in this session of the browser. */
export function erasedAt({ session }: Pick<Monitor, 'session'>): Stored<number | null> {
  return session.defineUnchecked<number | null>('erasedAt', null);
}

/** Open views, and what could be undone, hold copies of what was erased. */
function dropCopies(parts: Pick<Monitor, 'session'>): void {
  forgetUndo(parts);
  erasedAt(parts).value = Date.now();
}

/** False when no thread had any. */
export async function eraseStoredTitles({
  threads,
  platform,
}: Pick<Monitor, 'threads' | 'platform'>): Promise<boolean> {
  const stored = await platform.store.readAll();
  await threads.load(stored.threads.filter(hasText).map(({ key }) => key));
  const titled = threads.all().filter(hasText);
  for (const record of titled) threads.put(withoutText(record));
  return titled.length > 0;
}

async function eraseTitles(parts: Pick<Monitor, 'threads' | 'sources' | 'platform' | 'session'>): Promise<void> {
  const { notifications } = parts.platform.channels;
  dropCopies(parts);
  await eraseStoredTitles(parts);
  for (const source of parts.sources) await source.erase?.('titles');
  if (notifications.cannotAmend) await Promise.all((await notifications.listed()).map((id) => notifications.clear(id)));
}

function dropsSecret({ push: before }: Settings, { push: after }: Settings): boolean {
  const secrets = ['token', 'recipient', ...(hasSecretAddress(before.service) ? (['url'] as const) : [])] as const;
  return secrets.some((name) => before[name] !== '' && before[name] !== after[name]);
}

function changesDestination({ push: before }: Settings, { push: after }: Settings): boolean {
  return (['service', 'url', 'token', 'recipient'] as const).some((name) => before[name] !== after[name]);
}

async function releaseUnusedPushHost(
  before: Settings,
  { settings, kept, platform }: Pick<Monitor, 'settings' | 'kept' | 'platform'>,
): Promise<void> {
  const host = pushHostPattern(before.push);
  const inUse = [
    pushHostPattern(settings.value.push),
    ...keptValue(kept, 'sites').value.map(({ origin }) => hostPattern(origin)),
  ];
  if (host !== null && !inUse.includes(host)) await platform.permissions.release(host);
}

export async function updateSettings(
  parts: Pick<Monitor, 'settings' | 'pusher' | 'threads' | 'sources' | 'platform' | 'kept' | 'session'>,
  patch: unknown,
): Promise<Answer<'settings.update'> | Refusal> {
  const before = parts.settings.value;
  const result = applyPatch(before, patch);
  if ('error' in result) return result;
  const after = result.settings;
  const erasesTitles = before.titles && !after.titles;
  if (erasesTitles) await eraseTitles(parts);
  if (erasesTitles || dropsSecret(before, after)) {
    keptValue(parts.kept, 'needsPurge').value = true;
  }
  if (changesDestination(before, after)) parts.pusher.lastFailure.value = null;
  parts.settings.value = after;
  await releaseUnusedPushHost(before, parts);
  parts.threads.touchAll();
  return { settings: publicSettings(after) };
}

/**
 * Threads, history, settings, added sites and the permissions that the user granted. Titles that were switched off stay
 * off, since open tabs go on being watched.
 */
export async function deleteAllData(
  parts: Pick<Monitor, 'settings' | 'threads' | 'sources' | 'platform' | 'kept' | 'session'>,
): Promise<Refusal | undefined> {
  const { store, permissions, channels } = parts.platform;
  const { titles } = parts.settings.value;
  if (!(await store.clear())) return { error: channels.translate('delete_failed') };
  for (const source of parts.sources) await source.erase?.('all');
  parts.threads.clear();
  dropCopies(parts);
  parts.kept.reset('isWelcomed');
  parts.settings.value = { ...DEFAULT_SETTINGS, titles };
  parts.kept.markAllChanged();
  parts.session.markAllChanged();
  await permissions.releaseAll();
  return undefined;
}
