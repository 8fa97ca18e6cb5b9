/** Counts the signs that a site has changed under its adapter. */
import type { Notice } from '../../messages/views';
import type { Conclusion } from '../../model/conclude';
import type { ThreadRecord } from '../../monitor/record';
import type { Stored } from '../../monitor/storage/values';

/** One turn with no result may be an accident. */
const NO_RESULTS_THAT_SHOW_DRIFT = 2;

interface Counts {
  markersOnly: number;
  noResult: number;
}

const NO_DRIFT: Counts = { markersOnly: 0, noResult: 0 };

export class Drift {
  constructor(private readonly byOrigin: Stored<Record<string, Counts & { provider: string }>>) {}

  /**
   * Counts each turn once, when it shows how its site's traffic was read. `isLate`: its tab is older than the install,
   * and so misses traffic through no fault of the site's.
   */
  count(record: ThreadRecord, { state, reason, source }: Conclusion, isLate: boolean): ThreadRecord {
    const { turn } = record.facts;
    if (!turn?.seenRunning || record.incognito || state === 'running') return record;
    const isRecognised = (turn.completion ?? turn.failure ?? turn.asks[0])?.source.match(/wire|record/);
    const driftTurn = `${turn.key} ${isRecognised ? 'recognised' : 'unrecognised'}`;
    if (record.driftTurn === driftTurn || (isLate && !isRecognised)) return record;
    const { markersOnly, noResult } = this.byOrigin.value[record.origin] ?? NO_DRIFT;
    const isByMarkers = !turn.wired && source === 'page' && reason !== 'stopped' && reason !== 'detached';
    if (isRecognised) this.forget(record.origin);
    else if (isByMarkers) this.set(record, { markersOnly: markersOnly + 1, noResult });
    else if (reason === 'no_result') this.set(record, { markersOnly, noResult: noResult + 1 });
    else return record;
    return { ...record, driftTurn };
  }

  forget(origin: string): void {
    const { [origin]: known, ...others } = this.byOrigin.value;
    if (known) this.byOrigin.value = others;
  }

  notices(): Extract<Notice, { kind: 'drift' }>[] {
    return Object.entries(this.byOrigin.value).flatMap(([site, { provider, markersOnly, noResult }]) => {
      if (markersOnly === 0 && noResult < NO_RESULTS_THAT_SHOW_DRIFT) return [];
      return { kind: 'drift', provider, site, symptom: markersOnly > 0 ? 'markers_only' : 'no_result' } as const;
    });
  }

  private set({ origin, provider }: ThreadRecord, counts: Counts): void {
    this.byOrigin.value = { ...this.byOrigin.value, [origin]: { provider, ...counts } };
  }
}
