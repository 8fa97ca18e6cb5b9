import { has } from '../shared/dom';
import type { Markers } from '../types';

// Last seen 2026-12, in the source.
const selectors = {
  stop: '[data-testid="stop-generation-button"]',
  composer: '[data-testid="text-input"]',
};

/** No marker of a finished reply is known, so the page alone never says "finished". */
export const markers: Markers = {
  selectors,
  stopControl: selectors.stop,
  read: (document) => ({
    turn: null,
    running: has(document, selectors.stop),
    ended: false,
    composer: has(document, selectors.composer),
  }),
};
