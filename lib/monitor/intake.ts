/** Applies a relay's batch. The page chose every byte of it, so it can reach only its own origin's threads. */
import { MAX_THREADS_PER_TAB } from '../messages/limits';
import { parseSignal } from '../messages/signal-schema';
import { type EvidenceSignal, isProvisional, type RelayMessage, type Signal } from '../messages/signals';
import type { Observation } from '../model/observation';
import { noteConnection } from './gaps';
import { breakCarriedTurns, forgetDocument, pageLeft } from './lifecycle';
import { observe, rename } from './observe';
import { blankRecord, type ThreadRecord, threadKey } from './record';
import { CLOCK_SLACK_MS } from './threads';
import type { Tab, World } from './world';

export interface Sender {
  tabId: number;
  origin: string;
  incognito: boolean;
  /** The tab is the active one of its window. */
  active: boolean;
}

/** A relay may hold a batch through a long freeze, but a time older than this is a wrong one. */
const OLDEST_SIGNAL_MS = 7 * 24 * 60 * 60 * 1000;

/** So that a page cannot get around the limit for a tab by reloading. */
const MAX_LIVE_THREADS_PER_SITE = 5 * MAX_THREADS_PER_TAB;

function toObservation({ thread, shapes, ...evidence }: EvidenceSignal, carrier: string, now: number): Observation {
  const isDated = evidence.at <= now + CLOCK_SLACK_MS && evidence.at > now - OLDEST_SIGNAL_MS;
  const at = isDated ? Math.min(evidence.at, now) : now;
  const { requestedAt, occurredAt } = evidence;
  return {
    ...evidence,
    at,
    carrier,
    requestedAt: isDated && requestedAt !== undefined ? Math.min(requestedAt, at) : undefined,
    occurredAt: occurredAt !== undefined && occurredAt <= now ? occurredAt : undefined,
    undated: isDated && (occurredAt ?? 0) <= now + CLOCK_SLACK_MS ? undefined : true,
  };
}

class Batch {
  /** Threads that had this batch before the worker died, unacknowledged. */
  private readonly alreadyApplied: Set<string>;
  private room: number;

  constructor(
    private readonly world: World,
    public tab: Tab,
    private readonly sequence: number,
  ) {
    const ofSite = [...world.threads.all()].filter((record) => record.origin === tab.origin);
    const carried = ofSite.filter((record) => this.carrierIn(record));
    const applied = carried.filter((record) => (this.carrierIn(record)?.sequence ?? -1) >= sequence);
    this.alreadyApplied = new Set(applied.map((record) => record.key));
    this.room = Math.min(MAX_THREADS_PER_TAB - carried.length, MAX_LIVE_THREADS_PER_SITE - ofSite.length);
  }

  apply(signal: Signal): void {
    if (signal.kind === 'view') this.show(signal);
    else if (signal.kind === 'describe') this.describe(signal);
    else if (signal.kind === 'rename') this.rename(signal);
    else this.observe(signal);
  }

  private carrierIn(record: ThreadRecord): ThreadRecord['carriedBy'][number] | undefined {
    return record.carriedBy.find((carrier) => carrier.document === this.tab.document);
  }

  private recordOf(thread: string): ThreadRecord | undefined {
    return this.world.threads.get(threadKey(this.tab, thread));
  }

  private show({ view }: Extract<Signal, { kind: 'view' }>): void {
    this.tab = { ...this.tab, view, title: view.thread === this.tab.view?.thread ? this.tab.title : null };
  }

  private describe(signal: Extract<Signal, { kind: 'describe' }>): void {
    const record = this.recordOf(signal.thread);
    const temporary = signal.temporary === true || record?.temporary === true;
    const mayKeepTitle = this.world.settings.titles && !temporary;
    if (signal.thread === this.tab.view?.thread)
      this.tab = { ...this.tab, title: (mayKeepTitle && signal.title) || null };
    if (!record) return;
    const title = mayKeepTitle ? (signal.title ?? record.title) : null;
    const path = signal.path ?? record.path;
    if (title === record.title && path === record.path && temporary === record.temporary) return;
    this.world.threads.put({ ...record, title, path, temporary });
  }

  private rename({ thread, to }: Extract<Signal, { kind: 'rename' }>): void {
    const provisional = this.recordOf(thread);
    if (!provisional || !isProvisional(thread) || isProvisional(to)) return;
    if (this.alreadyApplied.has(threadKey(this.tab, to))) this.world.threads.remove(provisional.key);
    else rename(this.world, provisional, to);
  }

  private observe(signal: EvidenceSignal): void {
    const { world, tab } = this;
    const known = this.recordOf(signal.thread);
    const before = known ?? blankRecord(tab, signal.thread, tab.view?.path ?? '/');
    const isCarried = this.carrierIn(before) !== undefined;
    if (this.alreadyApplied.has(before.key) || (!isCarried && this.room <= 0)) return;
    const after = observe(world, before, toObservation(signal, tab.document, world.now));
    const shapes = signal.shapes ?? after.shapes;
    if (after === before && (!known || shapes === after.shapes)) return;
    // History of a thread that nothing shows and nothing is asked in, such as a list of old tasks, makes no row.
    const { turn } = after.facts;
    const isMereHistory = !turn?.seenRunning && turn?.asks.length === 0;
    if (!known && isMereHistory && signal.thread !== tab.view?.thread) return;
    const others = after.carriedBy.filter((carrier) => carrier.document !== tab.document);
    const carriedBy = isMereHistory
      ? others
      : [...others, { tabId: tab.id, document: tab.document, sequence: this.sequence }];
    if (!isCarried) this.room -= 1;
    world.threads.put({ ...after, shapes, carriedBy });
  }
}

function tabOf(world: World, message: RelayMessage, sender: Sender, provider: string): Tab | null {
  const known = world.session.tabs[sender.tabId];
  const inputAt = message.inputAt !== null && message.inputAt <= world.now + CLOCK_SLACK_MS ? message.inputAt : null;
  if (known?.document === message.document) return { ...known, inputAt, leftAt: null, asleep: false };
  // The last words of a page can arrive after the first of the next.
  if (message.trouble === 'left') return null;
  if (known) forgetDocument(world, known);
  const { tabId: id, origin, incognito } = sender;
  const blank = { view: null, title: null, leftAt: null, asleep: false, ordered: '' };
  return {
    ...blank,
    id,
    provider,
    origin,
    incognito,
    document: message.document,
    inputAt,
    keptAwake: known?.keptAwake ?? false,
  };
}

function threadsIn(signal: Signal): string[] {
  if (signal.kind === 'view') return signal.view.thread === null ? [] : [signal.view.thread];
  return signal.kind === 'rename' ? [signal.thread, signal.to] : [signal.thread];
}

export async function receive(world: World, message: RelayMessage, sender: Sender): Promise<void> {
  const provider = world.providerAt(sender.origin);
  const tab = provider === null ? null : tabOf(world, message, sender, provider);
  if (!tab) return;
  if (!sender.active) world.hiddenTabId = tab.id;
  noteConnection(world, message.online);
  const signals = message.signals.flatMap((raw) => parseSignal(raw) ?? []);
  await world.threads.load(
    signals.flatMap(threadsIn).map((thread) => threadKey(tab, thread)),
    world.now,
  );
  const batch = new Batch(world, tab, message.sequence);
  for (const signal of signals) batch.apply(signal);
  world.putTab(batch.tab);
  if (message.trouble === 'over_limit') breakCarriedTurns(world, tab, 'over_limit');
  if (message.trouble === 'left') pageLeft(world, tab.id);
}
