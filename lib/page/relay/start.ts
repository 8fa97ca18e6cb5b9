/** The relay runs in the extension's own world of a tab, between the page script and the background. */
import { browser } from 'wxt/browser';
import type { GoToThread } from '../../messages/go-to';
import { PAGE_EVENTS, type TabConfig } from '../../messages/signals';
import { listen, onPost, post } from '../events';
import { goTo } from './go-to';
import { InputWatcher } from './input';
import { RelayClient } from './relay-client';
import { TabIndicator } from './tab-indicator';
import { stayAwake } from './wake-lock';

/** Every injection into one document shares this world, so a second finds the first. */
const world = globalThis as { reconnectRelay?: () => boolean };

/** An update or a removal cuts a running relay off from the extension. */
function isOrphaned(): boolean {
  return browser.runtime?.id === undefined;
}

function onTrusted(type: string, action: (event: Event) => void, signal: AbortSignal): void {
  listen(window, type, (event) => event.isTrusted && action(event), signal);
}

export function startRelay(): void {
  if (world.reconnectRelay?.()) return;
  const lifetime = new AbortController();
  const { signal } = lifetime;
  const indicator = new TabIndicator();
  const input = new InputWatcher(() => client.sendStatus(), signal);
  // A computer with no network at all can still run a site on loopback, so only a change counts as an outage.
  let wentOffline = false;
  let sendsTitles = true;

  const client = new RelayClient({
    send: async (message) => {
      if (isOrphaned()) releaseTab();
      return browser.runtime.sendMessage(message);
    },
    status: () => ({ inputAt: input.take(), online: navigator.onLine || !wentOffline }),
    applyConfig(config) {
      post(PAGE_EVENTS.provider, config.provider);
      if (config.titles && !sendsTitles) post(PAGE_EVENTS.relayStarted);
      sendsTitles = config.titles;
      stayAwake(config.stayAwake);
      indicator.show(config.mark);
      input.setWanted(config.reportInput);
    },
  });

  function releaseTab(): void {
    stayAwake(false);
    indicator.show(null);
  }

  function handOver(): void {
    lifetime.abort();
    releaseTab();
    for (const { provider, signal } of client.handOver()) post(PAGE_EVENTS.signals, { provider, signals: [signal] });
  }

  function connect(): void {
    // A prerendered page is not in a tab yet, and may never be.
    if (!(document as { prerendering?: boolean }).prerendering) client.connect();
  }

  world.reconnectRelay = () => {
    if (!isOrphaned()) connect();
    return !isOrphaned();
  };
  browser.runtime.onMessage.addListener((message: TabConfig | GoToThread, _sender, respond) => {
    if (message.type === 'go_to') return respond(goTo(message));
    client.receive(message);
    respond(true);
  });
  onPost(PAGE_EVENTS.signals, (text) => client.accept(text), signal);
  onPost(PAGE_EVENTS.relayStarted, () => isOrphaned() && handOver(), signal);
  listen(document, 'prerenderingchange', connect, signal);
  onTrusted('pagehide', () => client.leave(), signal);
  onTrusted('pageshow', (event) => (event as PageTransitionEvent).persisted && connect(), signal);
  for (const type of ['online', 'offline']) {
    onTrusted(
      type,
      () => {
        wentOffline = type === 'offline';
        client.sendStatus();
      },
      signal,
    );
  }
  connect();
  post(PAGE_EVENTS.relayStarted);
}
