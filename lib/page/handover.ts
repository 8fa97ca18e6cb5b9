/**
 * The runtime and an adapter are two scripts, injected together in that order. An event joins them, so that neither
 * leaves a global. The runtime goes on listening, since a browser runs its file once however many adapters follow it.
 */
import type { Adapter } from '../providers/types';

const EVENT = 'turnwatch:adapter';

/** Null tells the runtime of an earlier injection to take no more. */
export function offerAdapter(adapter: Adapter | null): void {
  dispatchEvent(new CustomEvent(EVENT, { detail: adapter }));
}

export function receiveAdapters(watch: (adapter: Adapter) => void): void {
  offerAdapter(null);
  addEventListener(EVENT, function receive(event) {
    const { detail } = event as CustomEvent<Adapter | null>;
    if (detail) watch(detail);
    else removeEventListener(EVENT, receive);
  });
}
