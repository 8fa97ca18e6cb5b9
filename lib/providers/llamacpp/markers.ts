import { has } from '../shared/dom';
import type { Markers, Reading } from '../types';

/** Last seen in December 2026, in build 9222. */
const selectors = {
  composer: '[data-slot="input-area"] textarea',
  /** It stays while a card waits. */
  stop: '[data-slot="input-area"] button:has(> svg.lucide-square)',
  permission: '.bg-card > div > svg.lucide-shield-question',
  turnLimit: '.bg-card > div > svg.lucide-rotate-cw',
  turnLimitStop: '.bg-card:has(> div > svg.lucide-rotate-cw) button.text-destructive',
};

/**
 * No marker gives an end: a reply that was cut off looks just like a finished one. Nor a failure: the error dialog
 * opens over whichever chat is shown.
 */
function read(document: Document): Reading {
  const limitAsk = has(document, selectors.turnLimit) ? 'continue' : null;
  return {
    turn: null,
    running: has(document, selectors.stop),
    ended: false,
    composer: has(document, selectors.composer),
    ask: has(document, selectors.permission) ? 'permission' : limitAsk,
  };
}

export const markers: Markers = { selectors, stopControl: `${selectors.stop}, ${selectors.turnLimitStop}`, read };
