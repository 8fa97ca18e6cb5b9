import { has, last } from '../shared/dom';
import type { Markers, Reading } from '../types';

/** Reported up to November 2026. The site has no dependable end marker, so the page alone never gives a completion. */
const selectors = {
  composer: 'ms-run-button',
  running: 'ms-run-button .stoppable-spinner, ms-run-button .stoppable-stop',
  turn: 'ms-chat-turn',
  error: '.model-error',
  blocked: 'ms-prompt-feedback button[iconname="warning"]',
};

function read(document: Document): Reading {
  const turn = last(document, selectors.turn);
  const failure = has(turn, selectors.blocked) ? 'policy' : has(turn, selectors.error) ? 'provider' : null;
  return {
    turn,
    running: has(document, selectors.running),
    ended: false,
    composer: has(document, selectors.composer),
    failure,
  };
}

export const markers: Markers = {
  selectors,
  stopControl: 'ms-run-button:has(.stoppable-spinner, .stoppable-stop)',
  read,
};
