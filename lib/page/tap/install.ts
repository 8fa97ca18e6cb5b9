import { tapEventSource } from './event-source';
import { tapFetch } from './fetch';
import { listen } from './listen';
import { quietly } from './patch';
import type { TrafficListener } from './types';
import { tapWebSocket } from './websocket';
import { tapXhr } from './xhr';

/** Change its number whenever `TrafficListener` changes, since an older tap may be the one that answers. */
const HANDOVER = 'turnwatch:tap:1';

/**
 * Tells `listener` of the page's traffic. A tap that is already in the page, from before an update, is given the new
 * listener instead: the page may hold its wrappers. Connections that are open stay with the listener that they have.
 */
export function installTap(listener: TrafficListener): void {
  const handedOver = !window.dispatchEvent(new CustomEvent(HANDOVER, { detail: listener, cancelable: true }));
  if (handedOver) return;

  let current = listener;
  listen<CustomEvent<TrafficListener>>(window, HANDOVER, (event) => {
    event.preventDefault();
    current = event.detail;
  });
  const traffic: TrafficListener = {
    request: (method, url) => current.request(method, url),
    socket: (url) => current.socket(url),
  };
  for (const tap of [tapFetch, tapXhr, tapWebSocket, tapEventSource]) quietly(() => tap(traffic));
}
