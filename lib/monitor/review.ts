/** Works out, for each thread that may have changed, its conclusion, its alert and its place in the list. */
import { byUrgency, fold, isInBurst } from '../alerts/folding';
import { attentionOf, isSnoozed, type Notice, type NoticeKind, noteOf } from '../alerts/ledger';
import { plan } from '../alerts/policy';
import { type Conclusion, conclude } from '../model/conclude';
import { withDriftCounted } from './drift';
import { frontOf, refreshPresence } from './presence';
import type { ThreadRecord } from './record';
import { shownKey, type World } from './world';

/** A thread that is over and seen stays listed this long while a tab merely carries it. */
const CARRIED_LISTING_MS = 15 * 60_000;

export interface DuePush {
  record: ThreadRecord;
  conclusion: Conclusion;
  kind: NoticeKind;
  event: string;
}

function earliest(...times: (number | null)[]): number | null {
  const known = times.filter((time) => time !== null);
  return known.length > 0 ? Math.min(...known) : null;
}

function isUnsettled({ state, reason }: Conclusion): boolean {
  return state === 'running' || state === 'waiting_for_user' || state === 'stalled' || reason === 'detached';
}

function reviewThread(world: World, stale: ThreadRecord, shown: Set<string | null>): DuePush | null {
  const { now, settings } = world;
  const { key, provider, incognito } = stale;
  const conclusion = conclude(stale.facts, now, world.clocks);
  const planned = plan(stale.ledger, conclusion, {
    key,
    provider,
    incognito,
    settings,
    now,
    front: frontOf(world, key),
  });
  const { ledger } = planned;
  const attention = attentionOf(conclusion, ledger, now);

  const hasTab = stale.carriedBy.some(({ tabId }) => world.session.tabs[tabId]?.leftAt === null);
  const unlistAt = Math.max(stale.observedAt, conclusion.since ?? 0) + CARRIED_LISTING_MS;
  const isDismissed = noteOf(ledger, conclusion.event)?.dismissed;
  const isPending = isUnsettled(conclusion) && (hasTab || !isDismissed);
  const isCarried = hasTab && now < unlistAt;
  const isPutOff = isSnoozed(ledger, now) && conclusion.attention !== 'none';
  const listed = shown.has(key) || attention !== 'none' || isPending || isCarried || isPutOff;
  const awaitsReset = settings.alerts.limitReset && (conclusion.resetAt ?? 0) > now;
  const wakeAt = earliest(
    planned.wakeAt,
    listed || awaitsReset ? conclusion.deadline : null,
    isCarried ? unlistAt : null,
  );
  const live = listed || wakeAt !== null || ledger.notice !== null ? 1 : 0;

  const isSame = ledger === stale.ledger && live === stale.live;
  const next: ThreadRecord = isSame ? stale : { ...stale, ledger, live, carriedBy: live ? stale.carriedBy : [] };
  const record = withDriftCounted(world, next, conclusion);
  world.threads.put(record);
  world.threads.standings.set(key, { conclusion, attention, withheld: planned.withheld, listed, wakeAt });
  return planned.push && { record, conclusion, ...planned.push };
}

function foldNewNotices(world: World, raised: ThreadRecord[]): void {
  if (raised.length === 0) return;
  const notices = [...world.threads.all()].flatMap((record) => record.ledger.notice ?? []);
  const fresh = raised.map((record) => ({ record, notice: record.ledger.notice as Notice }));
  const counts = (notice: Notice): boolean => isInBurst(notice, world.now);
  let burst = notices.filter(counts).length - fresh.filter(({ notice }) => counts(notice)).length;
  for (const { record, notice } of fresh.sort((a, b) => byUrgency(a.notice, b.notice))) {
    world.threads.put({ ...record, ledger: { ...record.ledger, notice: fold(notice, burst) } });
    if (counts(notice)) burst += 1;
  }
}

export async function review(world: World): Promise<DuePush[]> {
  const hasNews = (record: ThreadRecord): boolean => {
    const { event, resetAt } = conclude(record.facts, world.now, world.clocks);
    return event !== null || resetAt !== null;
  };
  await refreshPresence(world, world.threads.stale(world.now).filter(hasNews));
  const shown = new Set(world.openTabs().map(shownKey));
  const stale = world.threads.stale(world.now);
  const pushes = stale.flatMap((record) => reviewThread(world, record, shown) ?? []);
  const raised = stale.flatMap((before) => {
    const after = world.threads.get(before.key);
    return after?.ledger.notice && after.ledger.notice !== before.ledger.notice ? after : [];
  });
  foldNewNotices(world, raised);
  return pushes;
}
