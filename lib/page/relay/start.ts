/** The relay runs in the extension's own world of a tab, between the page script and the background. */
import { browser } from 'wxt/browser';
import { PAGE_EVENTS, type TabConfig } from '../../messages/signals';
import { listen, tell } from '../events';
import { RelayClient } from './courier';
import { InputWatcher } from './input';
import { TabMark } from './tab-mark';
import { stayAwake } from './wake-lock';

/** Every injection into one document shares this world, so a second finds the first. */
const world = globalThis as { greetFromRelay?: () => boolean };

/** An update or a removal cuts a running relay off from the extension. */
function isOrphaned(): boolean {
  return browser.runtime?.id === undefined;
}

function onTrusted(type: string, action: (event: Event) => void, signal: AbortSignal): void {
  addEventListener(type, (event) => event.isTrusted && action(event), { signal });
}

export function startRelay(): void {
  if (world.greetFromRelay?.()) return;
  const life = new AbortController();
  const { signal } = life;
  const tabMark = new TabMark();
  const input = new InputWatcher(() => courier.report(), signal);
  // A computer with no network at all can still run a site on loopback, so only a change counts as an outage.
  let wentOffline = false;
  let sendsTitles = true;

  const courier = new RelayClient({
    send: async (message) => {
      if (isOrphaned()) letGo();
      return browser.runtime.sendMessage(message);
    },
    status: () => ({ inputAt: input.take(), online: navigator.onLine || !wentOffline }),
    obey(orders) {
      tell(PAGE_EVENTS.provider, orders.provider);
      if (orders.titles && !sendsTitles) tell(PAGE_EVENTS.relayStarted);
      sendsTitles = orders.titles;
      stayAwake(orders.stayAwake);
      tabMark.show(orders.mark);
      input.want(orders.reportInput);
    },
  });

  function letGo(): void {
    stayAwake(false);
    tabMark.show(null);
  }

  function handOver(): void {
    life.abort();
    letGo();
    for (const { provider, signal } of courier.handOver()) tell(PAGE_EVENTS.signals, { provider, signals: [signal] });
  }

  function greet(): void {
    // A prerendered page is not in a tab yet, and may never be.
    if (!(document as { prerendering?: boolean }).prerendering) courier.greet();
  }

  world.greetFromRelay = () => {
    if (!isOrphaned()) greet();
    return !isOrphaned();
  };
  browser.runtime.onMessage.addListener((orders: TabConfig, _sender, respond) => {
    courier.receive(orders);
    respond(true);
  });
  listen(PAGE_EVENTS.signals, (text) => courier.accept(text), signal);
  listen(PAGE_EVENTS.relayStarted, () => isOrphaned() && handOver(), signal);
  document.addEventListener('prerenderingchange', greet, { signal });
  onTrusted('pagehide', () => courier.leave(), signal);
  onTrusted('pageshow', (event) => (event as PageTransitionEvent).persisted && greet(), signal);
  for (const type of ['online', 'offline']) {
    onTrusted(
      type,
      () => {
        wentOffline = type === 'offline';
        courier.report();
      },
      signal,
    );
  }
  greet();
  tell(PAGE_EVENTS.relayStarted);
}
