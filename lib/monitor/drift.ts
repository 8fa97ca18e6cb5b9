/** Counts the signs that a site has changed under its adapter. */
import type { Notice } from '../messages/views';
import type { Conclusion } from '../model/conclude';
import type { ThreadRecord } from './record';
import type { Drift, World } from './world';

/** One turn with no result is an accident. */
const NO_RESULTS_THAT_SHOW_DRIFT = 2;

function setDrift(world: World, { origin, provider }: ThreadRecord, counts: Omit<Drift, 'provider'>): void {
  const { [origin]: known, ...others } = world.kept.drift;
  if (counts.markersOnly === (known?.markersOnly ?? 0) && counts.noResult === (known?.noResult ?? 0)) return;
  world.kept.drift =
    counts.markersOnly + counts.noResult > 0 ? { ...others, [origin]: { provider, ...counts } } : others;
}

/** Each turn has one say, once it shows how its site's traffic was read. */
export function withDriftCounted(world: World, record: ThreadRecord, conclusion: Conclusion): ThreadRecord {
  const { turn } = record.facts;
  if (!turn?.seenRunning || record.incognito || conclusion.state === 'running') return record;
  const isRecognised = (turn.completion ?? turn.failure ?? turn.asks[0])?.source.match(/wire|record/);
  const say = `${turn.key} ${isRecognised ? 'recognised' : 'unrecognised'}`;
  if (record.driftTurn === say) return record;
  const { markersOnly = 0, noResult = 0 } = world.kept.drift[record.origin] ?? {};
  // A tab that is older than the install misses traffic through no fault of the site's.
  const isLate = record.carriedBy.some(({ tabId }) => world.session.tabs[tabId]?.view?.late);
  if (isRecognised) setDrift(world, record, { markersOnly: 0, noResult: 0 });
  else if (isLate) return record;
  else if (
    !turn.wired &&
    conclusion.source === 'page' &&
    conclusion.reason !== 'stopped' &&
    conclusion.reason !== 'detached'
  ) {
    setDrift(world, record, { markersOnly: markersOnly + 1, noResult });
  } else if (conclusion.reason === 'no_result') setDrift(world, record, { markersOnly, noResult: noResult + 1 });
  else return record;
  return { ...record, driftTurn: say };
}

export function driftNotices(world: World): Extract<Notice, { kind: 'drift' }>[] {
  return Object.entries(world.kept.drift).flatMap(([site, { provider, markersOnly, noResult }]) => {
    if (markersOnly === 0 && noResult < NO_RESULTS_THAT_SHOW_DRIFT) return [];
    return { kind: 'drift', provider, site, symptom: markersOnly > 0 ? 'markers_only' : 'no_result' } as const;
  });
}
