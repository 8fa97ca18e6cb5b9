import type { ProviderInfo, Snapshot } from '../../messages/views';
import { AGENTS } from '../../providers/agents';
import { ALL_SITES } from '../../providers/registry';
import { publicSettings } from '../../settings/settings';
import { erasedAt } from '../commands/settings';
import { undoable } from '../commands/undo';
import type { Monitor } from '../monitor';
import { byPriority, threadRows } from './rows';

/** An agent that has a web UI too is listed once, as the site. */
function providers(): ProviderInfo[] {
  const agents = AGENTS.filter((agent) => !ALL_SITES.some((site) => site.id === agent.id));
  const all = [...ALL_SITES, ...agents.map((agent) => ({ ...agent, hosts: [] }))];
  return all.map(({ id, kind, name, mark, hosts }) => ({ id, kind, name, mark, hosts }));
}

export async function snapshot(parts: Monitor): Promise<Snapshot> {
  const { threads, clock, settings, pusher, sources, platform, capacity } = parts;
  const { problem } = platform.store;
  let whole: Snapshot = {
    threads: threadRows(threads, settings.value, clock.now),
    providers: providers(),
    sites: [],
    notices: [...(problem ? [{ kind: 'storage', problem } as const] : []), ...capacity.notices()],
    settings: publicSettings(settings.value),
    pushFailure: pusher.lastFailure.value,
    undo: await undoable(parts),
    erasedAt: erasedAt(parts).value,
  };
  for (const source of sources) whole = await source.extendSnapshot(whole);
  return { ...whole, threads: whole.threads.toSorted(byPriority) };
}
