/** Where the user is. */
import type { Situation } from '../alerts/policy';
import type { ThreadRecord } from './record';
import { shownKey, type Tab, type World } from './world';

/** With no input for this long, the user is away. */
export const AWAY_AFTER_MS = 3 * 60_000;

/** For a moment after a window has gained the focus, the browser may still say that it has not. */
const FOCUS_LAG_MS = 1000;

function frontTab({ session }: World): Tab | undefined {
  const tab = session.front.tabId === null ? undefined : session.tabs[session.front.tabId];
  return tab?.leftAt === null ? tab : undefined;
}

export function touchFront(world: World): void {
  const tab = frontTab(world);
  world.threads.touch(tab ? shownKey(tab) : null);
}

/** `broughtAt` is when the user moved to it; 0 when it was merely found there. */
export function setFront(world: World, tabId: number | null, broughtAt: number): void {
  if (tabId === world.session.front.tabId && broughtAt === 0) return;
  touchFront(world);
  world.session.front = { tabId, since: broughtAt };
  if (broughtAt > 0) world.idleState = 'active';
  touchFront(world);
}

/** Asks the browser, unless none of these threads can be in front: events about focus are not always sent. */
export async function refreshPresence(world: World, records: ThreadRecord[]): Promise<void> {
  const { tabId: known, since } = world.session.front;
  if (known !== null && Math.abs(world.now - since) < FOCUS_LAG_MS) return;
  const keys = new Set<string | null>(records.map((record) => record.key));
  if (world.hiddenTabId === known) setFront(world, null, 0);
  if (!world.openTabs().some((tab) => tab.id !== world.hiddenTabId && keys.has(shownKey(tab)))) return;
  const [tabId, idleState] = await Promise.all([world.platform.tabs.front(), world.platform.tabs.idleState()]);
  world.idleState = idleState;
  setFront(world, tabId, 0);
}

export function frontOf(world: World, key: string): Situation['front'] {
  const tab = frontTab(world);
  if (!tab || shownKey(tab) !== key) return null;
  const thereAt = Math.max(world.session.front.since, tab.inputAt ?? 0);
  const isIdle = world.idleState === 'idle' && world.now - thereAt >= AWAY_AFTER_MS;
  return { thereAt, away: isIdle || world.idleState === 'locked' };
}
