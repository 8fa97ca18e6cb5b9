/** Takes the user to a thread. */
import { isProvisional } from '../messages/signals';
import { setFront } from './presence';
import { identityOf } from './record';
import { placeholderTabId, providerTabs, rowsOf } from './views/snapshot';
import { shownKey, type World } from './world';

/** False when there is no such thread. Arriving there is what marks it seen. */
export async function openThread(world: World, key: string): Promise<boolean> {
  const { tabs } = world.platform;
  const tabId = placeholderTabId(key);
  if (tabId !== null) return tabs.focus(tabId);
  await world.threads.load([key], world.now);
  const record = world.threads.get(key);
  if (!record) return false;
  const showing = (await providerTabs(world)).filter((tab) => tab.shows === key).map((tab) => tab.id);
  // A chat that has no address of its own exists only in the tab that carries it.
  const hasAddress = !isProvisional(record.threadId) && !record.temporary && !record.incognito;
  for (const id of [...showing, ...(hasAddress ? [] : record.carriedBy.map((carrier) => carrier.tabId))]) {
    if (!(await tabs.focus(id))) continue;
    setFront(world, id, world.now);
    return true;
  }
  await tabs.open(identityOf(record).url, record.incognito);
  return true;
}

/** Goes round the threads that want attention, so that an ask left unanswered does not hide the next. */
export async function openNext(world: World): Promise<void> {
  const wanting = rowsOf(world, []).filter((row) => row.attention !== 'none');
  const front = world.session.tabs[(await world.platform.tabs.front()) ?? -1];
  const here = wanting.findIndex((row) => front && row.key === shownKey(front));
  const next = wanting[(here + 1) % wanting.length];
  if (next) await openThread(world, next.key);
}

/** A click on a group goes to the first of its threads. */
export async function openNotice(world: World, noticeId: string): Promise<void> {
  const owner = [...world.threads.all()].find((record) => record.ledger.notice?.id === noticeId);
  await openThread(world, owner?.key ?? noticeId);
}
