import { has, last } from '../shared/dom';
import type { Markers, Reading } from '../types';

/** The reply, the indicator and the composer were last seen in August 2026; the rest was reported in November 2026. */
const selectors = {
  composer: '[data-testid="chat-input"]',
  stop: 'form button:has(g[id="name=player-stop"])',
  row: '[id^="response-"]',
  reply: '[data-testid="assistant-message"]',
  working: '[data-testid="canvas-working-indicator"]:not([data-settled])',
  writing: '[data-sd-animate]',
  // The row of actions is there, empty, during the turn.
  ended: '.action-buttons.last-response button',
};

function read(document: Document): Reading {
  const reply = last(document, selectors.reply);
  const hasActions = has(reply?.closest(selectors.row) ?? null, selectors.ended);
  const running =
    has(document, selectors.stop) || has(reply, selectors.working) || (has(reply, selectors.writing) && !hasActions);
  // A row's id is provisional at first, so the element stands for the turn.
  return { turn: reply, running, ended: hasActions && !running, composer: has(document, selectors.composer) };
}

export const markers: Markers = { selectors, stopControl: selectors.stop, read };
