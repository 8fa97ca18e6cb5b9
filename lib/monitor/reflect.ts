/** Makes the badge, the tabs and the next wake match the threads' standings. */
import type { Tally } from '../alerts/channels/types';
import { noteOf } from '../alerts/ledger';
import type { TabConfig } from '../messages/signals';
import { isOpen } from '../model/thread';
import { ATTENTIONS } from '../model/vocabulary';
import { SLEEP_CHECK_MS } from './gaps';
import { nextSweepAt } from './retention';
import { shownKey, type Tab, type World } from './world';

export const NOT_WATCHED: TabConfig = {
  type: 'orders',
  provider: null,
  titles: false,
  stayAwake: false,
  reportInput: false,
  mark: null,
};

export interface Overview {
  tally: Tally;
  /** The documents that carry a turn which is still going on. */
  working: Set<string>;
  wakeAt: number | null;
}

export function overview(world: World): Overview {
  const tally: Tally = { wanting: 0, highest: 'none', byState: {} };
  const working = new Set<string>();
  let wakeAt = nextSweepAt(world) ?? Number.POSITIVE_INFINITY;
  for (const [key, { conclusion, attention, wakeAt: due }] of world.threads.standings) {
    const { state } = conclusion;
    if (due !== null) wakeAt = Math.min(wakeAt, due);
    if (attention !== 'none') tally.wanting += 1;
    if (attention !== 'none' || state === 'running') tally.byState[state] = (tally.byState[state] ?? 0) + 1;
    if (ATTENTIONS.indexOf(attention) > ATTENTIONS.indexOf(tally.highest)) tally.highest = attention;
    if (state !== 'running' && state !== 'stalled' && state !== 'waiting_for_user') continue;
    const turn = world.threads.get(key)?.facts.turn;
    if (turn && isOpen(turn, world.now)) for (const document of turn.carriers) working.add(document);
  }
  return { tally, working, wakeAt: Number.isFinite(wakeAt) ? wakeAt : null };
}

export function ordersFor(world: World, tab: Tab, working: Set<string>): TabConfig {
  const { titles, tabMark } = world.settings;
  const key = shownKey(tab) ?? '';
  const standing = world.threads.standings.get(key);
  const ledger = world.threads.get(key)?.ledger;
  const note = standing && ledger && noteOf(ledger, standing.conclusion.event);
  const state = standing?.conclusion.state ?? 'inactive';
  const isMarked = tabMark !== 'off' && standing && (standing.attention !== 'none' || state === 'running');
  return {
    type: 'orders',
    provider: tab.provider,
    titles,
    stayAwake: working.has(tab.document),
    reportInput: Boolean(ledger?.notice) || (note !== undefined && note.seenAt === null),
    mark: isMarked ? { on: tabMark, state } : null,
  };
}

/** `senderId` gets its orders as the answer to its message. */
export function orderTabs(world: World, working: Set<string>, senderId: number | null): void {
  const { tabs } = world.platform;
  for (const tab of Object.values(world.session.tabs)) {
    const orders = ordersFor(world, tab, working);
    const ordered = JSON.stringify(orders);
    if (ordered === tab.ordered && orders.stayAwake === tab.keptAwake) continue;
    if (orders.stayAwake !== tab.keptAwake) void tabs.allowDiscard(tab.id, !orders.stayAwake);
    if (tab.id !== senderId && tab.leftAt === null) void tabs.order(tab.id, orders);
    world.putTab({ ...tab, ordered, keptAwake: orders.stayAwake });
  }
}

/** An alarm that is due early enough is left alone, so that a stream does not set one every second. */
export async function scheduleWake(world: World, { tally, wakeAt }: Overview): Promise<void> {
  const { now, platform, session } = world;
  platform.setTimer(wakeAt);
  const checkIn = tally.byState.running ? SLEEP_CHECK_MS.running : tally.wanting > 0 ? SLEEP_CHECK_MS.wanting : null;
  const wanted = wakeAt === null ? null : Math.min(wakeAt, now + (checkIn ?? Number.POSITIVE_INFINITY));
  const { alarm } = session;
  const isSoonEnough = alarm !== null && wanted !== null && now < alarm.dueAt && alarm.dueAt <= wanted;
  if (isSoonEnough || (alarm === null && wanted === null)) return;
  session.alarm = wanted === null ? null : { setAt: now, dueAt: wanted };
  await platform.setAlarm(wanted);
}
