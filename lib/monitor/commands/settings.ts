/** Changing the settings, and deleting what is stored. */
import type { Answer, Refusal } from '../../messages/requests';
import { applyPatch } from '../../settings/patch';
import { publicSettings } from '../../settings/settings';
import type { Monitor } from '../monitor';
import { hasText, withoutText } from '../record';

async function eraseTitles({
  threads,
  sources,
  platform,
}: Pick<Monitor, 'threads' | 'sources' | 'platform'>): Promise<void> {
  const stored = await platform.store.readAll();
  await platform.store.discardDamaged();
  await threads.load(stored.threads.filter(hasText).map(({ key }) => key));
  for (const record of threads.all()) if (hasText(record)) threads.put(withoutText(record));
  for (const source of sources) await source.erase?.('titles');
}

export async function updateSettings(
  parts: Pick<Monitor, 'settings' | 'pusher' | 'threads' | 'sources' | 'platform'>,
  patch: unknown,
): Promise<Answer<'settings.update'> | Refusal> {
  const before = parts.settings.value;
  const result = applyPatch(before, patch);
  if ('error' in result) return result;
  if (before.titles && !result.settings.titles) await eraseTitles(parts);
  if (before.push.url !== result.settings.push.url) parts.pusher.lastFailure.value = null;
  parts.settings.value = result.settings;
  parts.threads.touchAll();
  return { settings: publicSettings(result.settings) };
}

/** Threads, history, settings and added sites. Open tabs go on being watched from their next turn. */
export async function deleteAllData(
  parts: Pick<Monitor, 'threads' | 'sources' | 'platform' | 'kept' | 'session'>,
): Promise<void> {
  for (const source of parts.sources) await source.erase?.('all');
  parts.threads.clear();
  parts.kept.reset('isWelcomed');
  await parts.platform.store.clear();
  parts.kept.markAllChanged();
  parts.session.markAllChanged();
}
