/** Finds the signs that a site has changed under its adapter. */
import type { Level } from '../../messages/signals';
import type { DriftSymptom, Notice } from '../../messages/views';
import type { Conclusion } from '../../model/conclude';
import { isExplicitSource } from '../../model/vocabulary';
import type { ThreadRecord } from '../../monitor/record';
import { dropEntries, type Stored } from '../../monitor/storage/values';
import { GENERIC_SITE } from '../../providers/registry';
import type { SiteLevels } from './levels';

type DriftNotice = Extract<Notice, { kind: 'drift' }>;

/** One turn with no result may be an accident. */
const NO_RESULTS_THAT_SHOW_DRIFT = 2;

const SYMPTOM_BY_LEVEL: Record<Level, DriftSymptom | null> = {
  adapter: null,
  protocol: 'protocol_only',
  markers: 'markers_only',
  activity: 'activity_only',
  unsupported: 'unsupported',
};

interface Counts {
  markersOnly: number;
  noResult: number;
}

const NO_DRIFT: Counts = { markersOnly: 0, noResult: 0 };

export class Drift {
  constructor(
    private readonly byOrigin: Stored<Record<string, Counts & { provider: string }>>,
    private readonly levels: SiteLevels,
  ) {}

  /**
   * Counts each turn once, when it shows how its site's traffic was read. This also covers the turns whose level no tab
   * reports, since they began with no send. `isLate`: its tab is older than the install.
   */
  count(record: ThreadRecord, { state, reason, source }: Conclusion, isLate: boolean): ThreadRecord {
    const { turn } = record.facts;
    if (!turn?.seenRunning || record.incognito || state === 'running') return record;
    // Below the adapter, a protocol's events and error statuses are explicit too.
    if (record.provider === GENERIC_SITE.id || (record.reading?.level ?? 'adapter') !== 'adapter') return record;
    const result = turn.completion ?? turn.failure ?? turn.asks[0];
    const isRecognised = result !== undefined && isExplicitSource(result.source);
    const driftTurn = `${turn.key} ${isRecognised ? 'recognised' : 'unrecognised'}`;
    if (record.driftTurn === driftTurn || (isLate && !isRecognised)) return record;
    const { markersOnly, noResult } = this.byOrigin.value[record.origin] ?? NO_DRIFT;
    const isByMarkers = !turn.wired && source === 'page' && reason !== 'stopped' && reason !== 'detached';
    if (isRecognised) {
      this.forget(record.origin);
      this.levels.note(record, 'adapter', isLate);
    } else if (isByMarkers) {
      this.set(record, { markersOnly: markersOnly + 1, noResult });
      this.levels.note(record, 'markers', isLate);
    } else if (reason === 'no_result') this.set(record, { markersOnly, noResult: noResult + 1 });
    else return record;
    return { ...record, driftTurn };
  }

  forget(origin: string): void {
    dropEntries(this.byOrigin, (each) => each === origin);
  }

  keepOnly(origins: Set<string>): void {
    dropEntries(this.byOrigin, (each) => !origins.has(each));
  }

  /** One for each site at most. The last turn's level says more than the counts. */
  notices(): DriftNotice[] {
    const bySite = new Map<string, DriftNotice>();
    const add = (site: string, provider: string, symptom: DriftSymptom | null): void => {
      if (symptom) bySite.set(site, { kind: 'drift', provider, site, symptom });
    };
    for (const [site, { provider, markersOnly, noResult }] of Object.entries(this.byOrigin.value)) {
      add(
        site,
        provider,
        markersOnly > 0 ? 'markers_only' : noResult >= NO_RESULTS_THAT_SHOW_DRIFT ? 'no_result' : null,
      );
    }
    for (const [site, { provider, level, isLate }] of this.levels.entries()) {
      if (provider !== GENERIC_SITE.id && !isLate) add(site, provider, SYMPTOM_BY_LEVEL[level]);
    }
    return [...bySite.values()];
  }

  private set({ origin, provider }: ThreadRecord, counts: Counts): void {
    this.byOrigin.value = { ...this.byOrigin.value, [origin]: { provider, ...counts } };
  }
}
