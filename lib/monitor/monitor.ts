/**
 * The background's one loop. Whatever happens is a step, and steps run one at a time:
 *
 *   change the facts → conclude and plan → commit → notify → sources, badge and the next wake → commit
 *
 * The worker may die between any two awaits. Nothing is acknowledged before it is committed, and a new worker needs
 * nothing but storage.
 */
import { earliest } from '../model/time';
import { restoreSettings } from '../settings/patch';
import type { Settings } from '../settings/settings';
import { assessStaleThreads } from './assess';
import { Capacity } from './capacity';
import { type Alarm, Clock } from './clock';
import { eraseStoredTitles } from './commands/settings';
import { Ingest } from './ingest';
import { Mutes } from './mutes';
import { Notifier } from './notifier';
import type { Changes, Platform } from './platform';
import { type DuePush, Pusher } from './pusher';
import type { ThreadRecord } from './record';
import { catchUp } from './recovery';
import { Retention } from './retention';
import type { ThreadSource } from './source';
import { keptValue } from './storage/schema';
import { type Stored, StoredValues } from './storage/values';
import { ThreadTable } from './thread-table';
import { countThreads, Toolbar } from './toolbar';
import { UnsupportedAlerts } from './unsupported-alerts';

function lastWrittenAt(records: ThreadRecord[], awakeAt: number | null): number | null {
  const times = records.flatMap(({ observedAt, ledger }) => [
    observedAt,
    ...ledger.notes.flatMap((entry) => entry.verdict?.at ?? []),
  ]);
  return times.reduce<number | null>((latest, time) => Math.max(latest ?? time, time), awakeAt);
}

const RECOVERY_RETRY_MS = 30_000;

export class Monitor {
  /** Values that outlive the browser. */
  readonly kept = new StoredValues();
  /** Values that last until the browser or the extension restarts. */
  readonly session = new StoredValues();
  readonly settings: Stored<Settings> = this.kept.define('settings', (stored) =>
    // Until they can be read, the user may have switched titles off.
    restoreSettings(this.platform.store.hasKeptValues ? stored : { titles: false }),
  );
  readonly sources: ThreadSource[] = [];
  readonly threads: ThreadTable;
  readonly clock: Clock;
  readonly capacity: Capacity;
  readonly mutes = new Mutes(keptValue(this.kept, 'mutes'), keptValue(this.kept, 'hasReadOldMutes'));
  readonly ingest: Ingest;
  readonly pusher: Pusher;
  /** When the alarm was last set. A quit sends no event, so this or a thread's last change stands for its time. */
  private readonly awakeAt = keptValue(this.kept, 'awakeAt');
  /** The browser empties the session's values whenever it or the extension restarts. */
  private readonly hasHandledRestart = this.session.defineUnchecked('hasHandledRestart', false);
  /** Set if the database could not be read at the restart. Threads changed since then are of this session. */
  private readonly unreadableSince = this.session.defineUnchecked<number | null>('unreadableSince', null);
  private readonly unsupportedAlerts = new UnsupportedAlerts(
    keptValue(this.kept, 'unsupportedToldAt'),
    this.session.defineUnchecked('unsupportedToldAt', {}),
  );
  private readonly notifier: Notifier;
  private readonly toolbar: Toolbar;
  private readonly retention: Retention;
  private readonly started: Promise<void>;
  private isFirstStep = true;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(readonly platform: Platform) {
    const { kept, settings } = this;
    const threads = new ThreadTable(platform.store, () => this.clock.now);
    const alarm = this.session.defineUnchecked<Alarm | null>('alarm', null);
    const clock = new Clock(settings, keptValue(kept, 'gaps'), alarm, platform, () => threads.touchAll());
    this.threads = threads;
    this.clock = clock;
    this.capacity = new Capacity(threads, clock, this.session.defineUnchecked('refusals', {}));
    this.ingest = new Ingest(threads, clock, settings, this.capacity);
    this.pusher = new Pusher(threads, clock, settings, platform, keptValue(kept, 'pushFailure'));
    this.notifier = new Notifier(threads, clock, settings, platform.channels);
    this.toolbar = new Toolbar(platform.channels);
    this.retention = new Retention(threads, clock, platform.store, keptValue(kept, 'sweptAt'));
    this.started = this.start();
  }

  /** Call it straight after the constructor, before anything is awaited. */
  addSource<Source extends ThreadSource>(source: Source): Source {
    this.sources.push(source);
    return source;
  }

  /** Runs a step. `read` runs once the step has settled, before any other begins. */
  step<Changed>(change: () => Changed | Promise<Changed>): Promise<Changed>;
  step<Changed, View>(
    change: () => Changed | Promise<Changed>,
    read: (changed: Changed) => View | Promise<View>,
  ): Promise<View>;
  step(change: () => unknown, read = (changed: unknown): unknown => changed): Promise<unknown> {
    const result = this.queue.then(async () => {
      await this.started;
      this.advanceClock();
      await this.resume();
      const changed = await change();
      await this.settle();
      await this.purgeIfDue();
      try {
        return await read(changed);
      } finally {
        this.threads.release();
      }
    });
    this.queue = result.catch(() => {});
    return result;
  }

  /** A deadline has come, or the worker has started. */
  wake(): Promise<void> {
    return this.step(async () => {
      await this.retryFailedWrites();
      await this.notifier.retryIfDue();
      await this.sweepIfDue();
      for (const source of this.sources) source.onWake?.();
    });
  }

  private async start(): Promise<void> {
    const { live, kept, session } = await this.platform.store.open();
    this.kept.load(kept);
    this.session.load(session);
    this.threads.adopt(live);
    await this.notifier.start();
  }

  /** Brings what was just read from storage in line with what happened while it could not be, or nothing ran. */
  private async resume(): Promise<void> {
    const { store } = this.platform;
    const recovered = await store.recover();
    if (recovered) {
      await catchUp(recovered, this);
      await this.notifier.start();
      this.platform.announceChange();
    }
    if (!store.hasKeptValues) this.unreadableSince.value ??= this.clock.now;
    else if (!this.hasHandledRestart.value) await this.restart();
    if (recovered || this.isFirstStep) for (const source of this.sources) source.onLoaded?.();
    this.isFirstStep = false;
  }

  private async restart(): Promise<void> {
    const { threads, clock } = this;
    const startedAt = this.unreadableSince.value ?? Number.POSITIVE_INFINITY;
    const earlier = threads.all().filter(({ observedAt }) => observedAt < startedAt);
    const lastAwakeAt = lastWrittenAt(earlier, this.awakeAt.value) ?? clock.now;
    clock.addClosedGap(lastAwakeAt);
    clock.resetAlarm();
    await this.notifier.clearUnwanted();
    for (const source of this.sources) await source.onRestart?.(lastAwakeAt);
    await this.commit();
    this.hasHandledRestart.value = true;
  }

  private async sweepIfDue(): Promise<void> {
    if (!this.retention.isSweepDue) return;
    await this.mutes.readOldRecords(this.platform.store);
    this.unsupportedAlerts.dropOld(this.clock.now);
    const origins = await this.retention.sweep();
    if (origins) for (const source of this.sources) source.onSwept?.(origins);
  }

  private async purgeIfDue(): Promise<void> {
    const { store } = this.platform;
    const needsPurge = keptValue(this.kept, 'needsPurge');
    if (!needsPurge.value || store.problem !== null) return;
    // The database may have been unreadable when titles were switched off.
    if (!this.settings.value.titles && (await eraseStoredTitles(this))) await this.settle();
    if (!(await store.purge())) return;
    needsPurge.value = false;
    await this.commit();
  }

  private advanceClock(): void {
    if (!this.clock.advance(Date.now()).wasSetBack) return;
    this.threads.adopt(this.threads.all());
    for (const source of this.sources) source.onClockSetBack?.();
  }

  private async settle(): Promise<void> {
    const { threads, clock, sources, mutes, unsupportedAlerts } = this;
    const settings = this.settings.value;
    const wasStale = threads.stale().length > 0;
    const pushes = await assessStaleThreads(threads, { clock, settings, sources, mutes, unsupportedAlerts });
    this.retention.schedule();
    await this.notifier.withdraw();
    const hasCommitted = await this.commit();
    await this.notifier.announce();
    for (const push of pushes) void this.push(push);
    for (const source of sources) source.onSettled?.();

    const assessments = [...threads.assessments.values()];
    const counts = countThreads(assessments);
    const awaitsNetwork = clock.isOffline && assessments.some(({ conclusion }) => conclusion.reason === 'offline');
    const activity =
      counts.byState.running || awaitsNetwork ? 'running' : counts.needAttention > 0 ? 'attention' : 'idle';
    const isUnreadable = this.platform.store.problem === 'unreadable';
    const retryAt = isUnreadable ? clock.now + RECOVERY_RETRY_MS : null;
    const wakeAt = earliest(
      this.retention.nextSweepAt,
      retryAt,
      this.notifier.retryAt,
      ...assessments.map((each) => each.wakeAt),
    );
    // An empty badge would say that nothing needs attention, which is not known of the threads that cannot be read.
    const keepsBadge = isUnreadable && counts.needAttention === 0;
    this.toolbar.keepAwake(settings.keepComputerAwake && Boolean(counts.byState.running));
    await Promise.all([clock.scheduleWake(wakeAt, activity), keepsBadge || this.toolbar.show(counts)]);
    await this.commit();
    if (hasCommitted || wasStale) this.platform.announceChange();
  }

  /** What the database refused is only in memory, where a quit would lose it. */
  private async retryFailedWrites(): Promise<void> {
    const { store, announceChange } = this.platform;
    if (store.problem !== 'failing') return;
    await store.commit({ put: [], remove: [], archive: [], kept: {}, session: {} });
    if (store.problem === null) announceChange();
  }

  /** True when anything was written. */
  private async commit(): Promise<boolean> {
    const changed = { ...this.threads.takeChanges(), session: this.session.takeChanges() };
    if (changed.session.alarm) this.awakeAt.value = this.clock.now;
    const changes: Changes = { ...changed, kept: this.kept.takeChanges() };
    if (Object.values(changes).every((part) => Object.keys(part).length === 0)) return false;
    await this.platform.store.commit(changes);
    return true;
  }

  /** Outside the queue, since a server may take its time. */
  private async push(due: DuePush): Promise<void> {
    const result = await this.pusher.send(this.pusher.messageFor(due));
    await this.step(() => this.pusher.finishAttempt(due, result));
  }
}
