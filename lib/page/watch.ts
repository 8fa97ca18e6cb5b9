/** The entry of every provider's page script, which runs in the page's own world. */
import { PAGE_EVENTS, type PageBatch } from '../messages/signals';
import type { Adapter } from '../providers/types';
import { listen, onPost, post } from './events';
import { joinTopPage, receiveFrames } from './frames';
import { PageWatcher } from './page-watcher';
import { safely } from './safely';
import { installTap } from './tap/install';
import { withoutPrefix } from './title-prefix';
import { watchUser } from './user-input';

const LOOK_AFTER_CHANGE_MS = 500;

/**
 * Looks at the page a moment after it changes. The observer is off in between, so a stream of changes costs the page
 * one callback a look rather than one record a change, and a still page costs nothing.
 */
function lookOnChange(look: (changed: boolean) => void): (delay: number) => void {
  let pending: { timer: ReturnType<typeof setTimeout>; dueAt: number } | null = null;
  let changed = false;
  const observer = new MutationObserver(() => {
    observer.disconnect();
    changed = true;
    lookIn(LOOK_AFTER_CHANGE_MS);
  });
  const lookNow = (): void => {
    const hasChanged = changed;
    pending = null;
    changed = false;
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    look(hasChanged);
  };
  const lookIn = (delay: number): void => {
    const dueAt = performance.now() + delay;
    if (pending && pending.dueAt <= dueAt) return;
    if (pending) clearTimeout(pending.timer);
    pending = { timer: setTimeout(lookNow, delay), dueAt };
  };
  lookIn(0);
  return lookIn;
}

function start(adapter: Adapter): void {
  const { site, markers } = adapter;
  const name = JSON.stringify(site.id);
  // After an update, the page script of the earlier version is still here, and still reads the page's open streams.
  if (!post(PAGE_EVENTS.pageStarted, site.id)) return;
  onPost(PAGE_EVENTS.pageStarted, (text, event) => text === name && event.preventDefault());

  let isOurs = true;
  const watcher = new PageWatcher(adapter, {
    url: () => new URL(location.href),
    title: () => withoutPrefix(document.title),
    read: () => (document.body && markers ? markers.read(document) : null),
    emit: (signals) => safely(() => post(PAGE_EVENTS.signals, { provider: site.id, signals } satisfies PageBatch)),
    lookAgainIn: (delay) => lookIn(delay),
    late: document.readyState !== 'loading',
  });
  const { screen, outbox } = watcher;
  const lookIn = lookOnChange((changed) => safely(() => screen.look(changed)));
  const resume = (): void => {
    outbox.isMuted = !isOurs;
    watcher.announce();
    lookIn(0);
  };
  installTap(watcher.traffic);
  watchUser(window, watcher, markers?.stopControl);
  receiveFrames(watcher.traffic, (frame) => watchUser(frame, watcher, markers?.stopControl));

  const { navigation } = globalThis as { navigation?: EventTarget };
  if (navigation) listen(navigation, 'currententrychange', () => screen.checkAddress());
  listen(window, 'hashchange', () => screen.checkAddress());
  listen(window, 'pagehide', (event) => event.isTrusted && watcher.unload());
  listen(document, 'resume', () => outbox.isMuted || resume());
  listen<PageTransitionEvent>(window, 'pageshow', (event) => event.persisted && resume());
  onPost(PAGE_EVENTS.relayStarted, resume);
  onPost(PAGE_EVENTS.provider, (text) => {
    if (isOurs === (text === name)) return;
    isOurs = text === name;
    resume();
  });
  watcher.announce();
}

export function watchPage(adapter: Adapter): void {
  safely(() => (window.top && window.top !== window ? joinTopPage(window.top) : start(adapter)));
}
