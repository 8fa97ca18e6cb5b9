import { listen } from '../events';
import { safely } from '../safely';
import { tapEventSource } from './event-source';
import { tapFetch } from './fetch';
import type { TrafficListener } from './types';
import { tapWebSocket } from './websocket';
import { tapXhr } from './xhr';

/** Change its number whenever `TrafficListener` gains more than an optional member, since an older tap may be the one that answers. */
const HANDOVER = 'turnwatch:tap:1';

/** Products on two ports of one host both get their scripts into each page, and only one of them wants its traffic. */
function firstToWant(newer: TrafficListener, older: TrafficListener): TrafficListener {
  return {
    request: (...request) => newer.request(...request) ?? older.request(...request),
    socket: (url) => newer.socket(url) ?? older.socket(url),
    channel: (...response) => newer.channel?.(...response) ?? older.channel?.(...response),
  };
}

/**
 * Passes the page's traffic to `listener`. A tap that is already in the page adopts the listener instead, since the
 * page may hold its wrappers. Each connection goes to the newest listener that wants it, and stays there.
 */
export function installTap(listener: TrafficListener): void {
  const handedOver = !window.dispatchEvent(new CustomEvent(HANDOVER, { detail: listener, cancelable: true }));
  if (handedOver) return;

  let current = listener;
  listen<CustomEvent<TrafficListener>>(window, HANDOVER, (event) => {
    event.preventDefault();
    current = firstToWant(event.detail, current);
  });
  const traffic: TrafficListener = {
    request: (...request) => current.request(...request),
    socket: (url) => current.socket(url),
    channel: (...response) => current.channel?.(...response),
  };
  for (const tap of [tapFetch, tapXhr, tapWebSocket, tapEventSource]) safely(() => tap(traffic));
}
