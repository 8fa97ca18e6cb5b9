/** What happens to threads when their tabs reload, sleep, crash or close. */
import { mark, noteOf } from '../alerts/ledger';
import { conclude } from '../model/conclude';
import type { BreakCause } from '../model/observation';
import { observe } from './observe';
import type { ThreadRecord } from './record';
import { shownKey, type Tab, type World } from './world';

/** A page that unloaded this shortly before its tab closed did so because of it. */
const CLOSING_TAKES_MS = 2000;

function carriedBy(world: World, tab: Tab): ThreadRecord[] {
  return [...world.threads.all()].filter((record) =>
    record.carriedBy.some(({ document }) => document === tab.document),
  );
}

function broken(world: World, record: ThreadRecord, carrier: string, cause: BreakCause, at = world.now): ThreadRecord {
  return observe(world, record, { kind: 'break', cause, carrier, source: 'lifecycle', ids: [], at });
}

export function breakCarriedTurns(world: World, tab: Tab, cause: BreakCause): void {
  for (const record of carriedBy(world, tab)) {
    world.threads.put(broken(world, record, tab.document, cause));
    world.threads.touch(record.key);
  }
}

/** The page reloaded or went elsewhere. */
export function pageLeft(world: World, tabId: number): void {
  const tab = world.session.tabs[tabId];
  if (!tab || tab.leftAt !== null) return;
  breakCarriedTurns(world, tab, 'left');
  world.putTab({ ...tab, leftAt: world.now });
}

export function forgetDocument(world: World, tab: Tab): void {
  if (!tab.asleep) pageLeft(world, tab.id);
  for (const record of carriedBy(world, tab)) {
    world.threads.put({ ...record, carriedBy: record.carriedBy.filter(({ document }) => document !== tab.document) });
  }
  world.removeTab(tab.id);
}

export function tabStopped(world: World, tabId: number, cause: 'tab_asleep' | 'tab_crashed'): void {
  const tab = world.session.tabs[tabId];
  if (!tab || tab.asleep || (tab.leftAt !== null && world.now - tab.leftAt > CLOSING_TAKES_MS)) return;
  breakCarriedTurns(world, tab, cause);
  world.putTab({ ...tab, asleep: true, leftAt: null });
}

/** Discarding gives a tab a new id. */
export function tabReplaced(world: World, oldId: number, id: number): void {
  const tab = world.session.tabs[oldId];
  if (!tab) return;
  if (world.session.tabs[id]) {
    forgetDocument(world, tab);
    return;
  }
  for (const record of carriedBy(world, tab)) {
    const moved = record.carriedBy.map((carrier) => (carrier.tabId === oldId ? { ...carrier, tabId: id } : carrier));
    world.threads.put({ ...record, carriedBy: moved });
  }
  world.removeTab(oldId);
  world.putTab({ ...tab, id });
}

/** Nothing of a private session outlives the last of its tabs that we know. */
function forgetIncognito({ session, threads }: World): void {
  if (Object.values(session.tabs).some((tab) => tab.incognito)) return;
  for (const record of [...threads.all()]) if (record.incognito) threads.remove(record.key);
}

/** Returns the threads whose attention the closing clears: those it showed, and those it was the last to carry. */
export function tabClosed(world: World, tabId: number): string[] {
  const tab = world.session.tabs[tabId];
  if (!tab) return [];
  const heldThePage = tab.leftAt === null || world.now - tab.leftAt < CLOSING_TAKES_MS;
  const carried = carriedBy(world, tab);
  if (heldThePage) breakCarriedTurns(world, tab, 'tab_closed');
  forgetDocument(world, { ...tab, asleep: true });
  if (tab.incognito) forgetIncognito(world);
  if (!heldThePage) return [];
  const stillShown = new Set(world.openTabs().map(shownKey));
  const orphaned = carried.filter((record) => record.carriedBy.length === 1).map((record) => record.key);
  return [shownKey(tab), ...orphaned].filter((key): key is string => key !== null && !stillShown.has(key));
}

export function dismissAll(world: World, keys: string[]): void {
  for (const record of keys.flatMap((key) => world.threads.get(key) ?? [])) {
    const { event } = conclude(record.facts, world.now, world.clocks);
    world.threads.put({ ...record, ledger: mark(record.ledger, event, 'dismissed', world.now) });
  }
}

/** No tab of the last session can be counted on. After an update, those still open say again what they carry. */
export function startSession(world: World): void {
  for (const record of [...world.threads.all()]) {
    const { turn } = record.facts;
    // Quitting unloads every page, so a break that was never announced is put down to the closing.
    const wasAnnounced = noteOf(record.ledger, conclude(record.facts, world.now, world.clocks).event) !== undefined;
    const unannounced = turn?.break && !wasAnnounced ? turn.break : null;
    const closed = unannounced
      ? broken(world, record, '', 'tab_closed', unannounced.at)
      : (turn?.carriers ?? []).reduce((next, carrier) => broken(world, next, carrier, 'tab_closed'), record);
    world.threads.put({ ...closed, carriedBy: [] });
  }
}
