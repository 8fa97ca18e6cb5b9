/** Works out the conclusion, the alert and the place in the list of each thread that may have changed. */
import { BATCH_NOTIFICATION, byUrgency, fold, isInBurst } from '../alerts/folding';
import { attentionOf, type Ledger, MAX_ENTRIES } from '../alerts/ledger';
import { plan } from '../alerts/policy';
import type { Settings } from '../settings/settings';
import { releaseBatch } from './batch';
import type { Clock } from './clock';
import { listingOf } from './listing';
import type { Mutes } from './mutes';
import type { DuePush } from './pusher';
import { continuesWithoutTab, type ThreadRecord } from './record';
import { presenceAt, refreshPresence, type ThreadSource } from './source';
import type { ThreadTable } from './thread-table';
import type { UnsupportedAlerts } from './unsupported-alerts';

interface Inputs {
  clock: Clock;
  settings: Settings;
  mutes: Mutes;
  unsupportedAlerts: UnsupportedAlerts;
  sources: readonly ThreadSource[];
}

/** A full ledger drops its oldest entry. If that is an open ask's, the ask is announced again, so make room first. */
function withRoomForEntry(ledger: Ledger, { origin, facts }: ThreadRecord, clock: Clock): Ledger {
  const { turn } = facts;
  if (!turn || ledger.notes.length < MAX_ENTRIES) return ledger;
  const eventWith = (asks: typeof turn.asks): string | null =>
    clock.conclude({ origin, facts: { ...facts, turn: { ...turn, asks } } }).event;
  const needed = [ledger.notice?.event, eventWith([]), ...turn.asks.map((ask) => eventWith([ask]))];
  return { ...ledger, notes: ledger.notes.filter((entry) => needed.includes(entry.event)) };
}

function assess(threads: ThreadTable, stale: ThreadRecord, inputs: Inputs, endsBatch: boolean): DuePush | null {
  const { clock, settings, sources, mutes, unsupportedAlerts } = inputs;
  const { now } = clock;
  const { key, provider, incognito, carriedBy } = stale;
  const conclusion = clock.conclude(stale);
  const isUnsupported = conclusion.reason === 'unsupported';
  const toldToday = isUnsupported && unsupportedAlerts.wasRaisedToday(stale, now);
  const outlivesTab = continuesWithoutTab(stale, now);
  const { turn } = stale.facts;
  const context = {
    key,
    provider,
    incognito,
    settings,
    now,
    toldToday,
    outlivesTab,
    sentAt: turn?.sent && !endsBatch && !stale.ledger.batched ? turn.startedAt : undefined,
    front: presenceAt(sources, stale),
  };
  const before = withRoomForEntry(mutes.ledgerOf(stale), stale, clock);
  const { ledger, withheld, push, wakeAt: alertDueAt } = plan(before, conclusion, context);
  if (isUnsupported && ledger.notice && ledger.notice !== before.notice) unsupportedAlerts.record(stale, now);
  const { listedAs, wakeAt, isLive } = listingOf({
    record: { ...stale, ledger },
    conclusion,
    isOpen: sources.some((source) => source.isOpen(stale)),
    isConnected: sources.some((source) => carriedBy.some((carrier) => source.isConnected(carrier.document))),
    alertDueAt,
    announcesLimitReset: settings.alerts.limitReset,
    now,
  });
  const live = isLive ? 1 : 0;
  const isSame = ledger === stale.ledger && live === stale.live;
  const record: ThreadRecord = isSame ? stale : { ...stale, ledger, live, carriedBy: isLive ? carriedBy : [] };
  const attention = attentionOf(conclusion, ledger, now);
  threads.put(record);
  threads.assessments.set(key, { conclusion, attention, withheld, listedAs, wakeAt });
  for (const source of sources) source.onConcluded?.(threads.get(key) ?? record, conclusion);
  return push && { record, conclusion, ...push };
}

/** `before` are the assessed threads as they were. */
function foldNewAlerts(threads: ThreadTable, before: ThreadRecord[], batch: Set<string>, now: number): void {
  const raised = before.flatMap(({ key, ledger }) => {
    const record = threads.get(key);
    const alert = record?.ledger.notice;
    return alert && alert !== ledger.notice ? { record, alert } : [];
  });
  if (raised.length === 0) return;
  const inBurst = threads.all().filter(({ ledger }) => ledger.notice && isInBurst(ledger.notice, now));
  let burst = inBurst.length - raised.filter(({ alert }) => isInBurst(alert, now)).length;
  for (const { record, alert } of raised.sort((a, b) => byUrgency(a.alert, b.alert))) {
    const notice = batch.has(record.key) ? { ...alert, id: BATCH_NOTIFICATION } : fold(alert, burst);
    threads.put({ ...record, ledger: { ...record.ledger, notice } });
    if (isInBurst(alert, now)) burst += 1;
  }
}

/** Returns the pushes that are due. */
export async function assessStaleThreads(threads: ThreadTable, inputs: Inputs): Promise<DuePush[]> {
  const hasNews = (record: ThreadRecord): boolean => {
    const { event, resetAt } = inputs.clock.conclude(record);
    return event !== null || resetAt !== null;
  };
  const batch = releaseBatch({ threads, clock: inputs.clock }, inputs.settings.push.afterMs);
  await refreshPresence(inputs.sources, threads.stale().filter(hasNews));
  const stale = threads.stale();
  const pushes = stale.flatMap((record) => assess(threads, record, inputs, batch.has(record.key)) ?? []);
  foldNewAlerts(threads, stale, batch, inputs.clock.now);
  return pushes;
}
