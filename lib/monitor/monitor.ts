/**
 * The background's one loop. Whatever happens is a step, and steps run one at a time:
 *
 *   change the facts → conclude and plan → commit → notify → commit → badge, tabs and the next wake
 *
 * The worker may die between any two awaits. Nothing is acknowledged before it is committed, and a new worker needs
 * nothing but storage.
 */
import type { RelayMessage, TabConfig } from '../messages/signals';
import { advanceClock, noteConnection, resetAlarm } from './gaps';
import { receive, type Sender } from './intake';
import { startSession, tabStopped } from './lifecycle';
import { Notifier } from './notifier';
import type { Platform } from './platform';
import { bookPush, pushMessage, sendPush } from './pusher';
import { NOT_WATCHED, type Overview, ordersFor, orderTabs, overview, scheduleWake } from './reflect';
import { sweepIfDue } from './retention';
import { type DuePush, review } from './review';
import { type Tab, World } from './world';

export class Monitor {
  private readonly started: Promise<{ world: World; notifier: Notifier }>;
  private queue: Promise<unknown> = Promise.resolve();
  private working = new Set<string>();
  private reflected = { tally: '', keepsAwake: null as boolean | null };

  constructor(readonly platform: Platform) {
    this.started = this.start();
  }

  /** Runs a step. `read` sees the world once the step has settled, before any other begins. */
  step<Changed, Result = Changed>(
    change: (world: World) => Changed | Promise<Changed>,
    read?: (world: World, changed: Changed) => Result | Promise<Result>,
    senderId: number | null = null,
  ): Promise<Result> {
    const result = this.queue.then(async () => {
      const { world, notifier } = await this.started;
      advanceClock(world, Date.now());
      world.hiddenTabId = null;
      const changed = await change(world);
      await this.settle(world, notifier, senderId);
      try {
        return await (read ? read(world, changed) : (changed as unknown as Result));
      } finally {
        world.threads.release();
      }
    });
    this.queue = result.catch(() => {});
    return result;
  }

  /** The answer acknowledges the batch. */
  receive(message: RelayMessage, sender: Sender): Promise<TabConfig> {
    const orders = (world: World): TabConfig => {
      const tab = world.session.tabs[sender.tabId];
      return tab && world.providerAt(sender.origin) ? ordersFor(world, tab, this.working) : NOT_WATCHED;
    };
    return this.step((world) => receive(world, message, sender), orders, sender.tabId);
  }

  /** A deadline has come. A crash sends no event, so this is also when the tabs at work are asked for a sign of life. */
  wake(): Promise<void> {
    return this.step(async (world) => {
      await sweepIfDue(world);
      for (const tab of world.openTabs()) if (tab.keptAwake) void this.checkOn(tab);
    });
  }

  private async checkOn({ id, document, ordered }: Tab): Promise<void> {
    if (await this.platform.tabs.order(id, JSON.parse(ordered))) return;
    await this.step((world) => {
      if (world.openTabs().some((tab) => tab.document === document)) tabStopped(world, id, 'tab_crashed');
    });
  }

  private async start(): Promise<{ world: World; notifier: Notifier }> {
    const world = await World.load(this.platform);
    const notifier = new Notifier(world);
    await notifier.start();
    if (world.isFreshStart) {
      noteConnection(world, true);
      resetAlarm(world);
      startSession(world);
      void this.platform.hosts.watch(world.kept.sites);
    }
    return { world, notifier };
  }

  private async settle(world: World, notifier: Notifier, senderId: number | null): Promise<void> {
    const wasStale = world.threads.stale(world.now).length > 0;
    const pushes = await review(world);
    if (world.kept.sweptAt === null && world.threads.standings.size > 0) world.kept.sweptAt = world.now;
    await notifier.withdraw();
    const hasCommitted = await world.commit();
    await notifier.announce();
    for (const push of pushes) void this.push(world, push);

    const all = overview(world);
    this.working = all.working;
    orderTabs(world, all.working, senderId);
    await Promise.all([scheduleWake(world, all), this.reflect(world, all)]);
    await world.commit();
    if (hasCommitted || wasStale) this.platform.announceChange();
  }

  private async reflect(world: World, { tally }: Overview): Promise<void> {
    const { channels } = this.platform;
    const before = this.reflected;
    const keepsAwake = world.settings.keepComputerAwake && Boolean(tally.byState.running);
    this.reflected = { tally: JSON.stringify(tally), keepsAwake };
    if (keepsAwake !== before.keepsAwake) channels.keepComputerAwake(keepsAwake);
    if (this.reflected.tally !== before.tally) await channels.showTally(tally).catch(() => {});
  }

  /** Outside the queue, since a server may take its time. */
  private async push(world: World, due: DuePush): Promise<void> {
    const result = await sendPush(world, pushMessage(world, due));
    await this.step(() => bookPush(world, due, result));
  }
}
