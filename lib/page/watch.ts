/** The entry of every provider's page script, which runs in the page's own world. */
import { PAGE_EVENTS, type PageBatch } from '../messages/signals';
import type { Adapter } from '../providers/types';
import { listen, tell } from './events';
import { PageSession } from './session';
import { installTap } from './tap/install';
import { withoutMark } from './title-mark';

const LOOK_AFTER_CHANGE_MS = 500;

/** A fault of ours must not show as an error of the page's. */
function quietly<Arguments extends unknown[]>(action: (...values: Arguments) => void): (...values: Arguments) => void {
  return (...values) => {
    try {
      action(...values);
    } catch {}
  };
}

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

function watchUser(session: PageSession, stopControl: string | undefined): void {
  const onGesture = quietly((event: Event) => {
    if (!event.isTrusted || (event instanceof KeyboardEvent && event.key !== 'Enter')) return;
    const isStop = event.type === 'click' && stopControl && (event.target as Element).closest(stopControl);
    if (isStop) session.noteStop();
    else session.noteGesture();
  });
  for (const type of ['click', 'keydown', 'popstate'])
    addEventListener(type, onGesture, { capture: true, passive: true });
}

function start(adapter: Adapter): void {
  const { site, markers } = adapter;
  const name = JSON.stringify(site.id);
  // After an update, the page script of the earlier version is still here, with the page's open streams in hand.
  if (!tell(PAGE_EVENTS.pageStarted, site.id)) return;
  listen(PAGE_EVENTS.pageStarted, (text, event) => text === name && event.preventDefault());

  let isOurs = true;
  const session: PageSession = new PageSession(adapter, {
    url: () => new URL(location.href),
    title: () => withoutMark(document.title),
    read: () => (document.body && markers ? markers.read(document) : null),
    emit: quietly((signals) => tell(PAGE_EVENTS.signals, { provider: site.id, signals } satisfies PageBatch)),
    lookAgainIn: (delay) => lookIn(delay),
    late: document.readyState !== 'loading',
  });
  const lookIn = lookOnChange(quietly((changed) => session.isMuted || session.look(changed)));
  const resume = quietly(() => {
    session.isMuted = !isOurs;
    session.announce();
    lookIn(0);
  });
  installTap(session.traffic);
  watchUser(session, markers?.stopControl);

  const checkAddress = quietly(() => session.checkAddress());
  (globalThis as { navigation?: EventTarget }).navigation?.addEventListener('currententrychange', checkAddress);
  addEventListener('hashchange', checkAddress);
  const unload = quietly(() => session.unload());
  addEventListener('pagehide', (event) => event.isTrusted && unload());
  document.addEventListener('resume', () => session.isMuted || resume());
  addEventListener('pageshow', (event) => event.persisted && resume());
  listen(PAGE_EVENTS.relayStarted, resume);
  listen(PAGE_EVENTS.provider, (text) => {
    if (isOurs === (text === name)) return;
    isOurs = text === name;
    resume();
  });
  session.announce();
}

export const watchPage: (adapter: Adapter) => void = quietly(start);
