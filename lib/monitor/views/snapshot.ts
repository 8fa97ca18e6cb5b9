import type { Snapshot } from '../../messages/views';
import { SITES } from '../../providers/registry';
import { publicSettings } from '../../settings/settings';
import type { Monitor } from '../monitor';
import { byPriority, threadRows } from './rows';

type Parts = Pick<Monitor, 'threads' | 'clock' | 'settings' | 'pusher' | 'sources' | 'platform' | 'capacity'>;

export async function snapshot(parts: Parts): Promise<Snapshot> {
  const { threads, clock, settings, pusher, sources, platform, capacity } = parts;
  const { problem } = platform.store;
  let whole: Snapshot = {
    threads: threadRows(threads, clock.now),
    providers: SITES.map(({ id, kind, name, mark, hosts }) => ({ id, kind, name, mark, hosts })),
    sites: [],
    notices: [...(problem ? [{ kind: 'storage', problem } as const] : []), ...capacity.notices()],
    settings: publicSettings(settings.value),
    pushFailure: pusher.lastFailure.value,
  };
  for (const source of sources) whole = await source.extendSnapshot(whole);
  return { ...whole, threads: whole.threads.toSorted(byPriority) };
}
