import { has, last } from '../shared/dom';
import type { Markers, Reading } from '../types';

const selectors = {
  // Last seen 2026-11. Send and Stop are one unlabelled control, told apart by the icon.
  stop: '[role="button"] path[d^="M2 4.88"]',
  send: '[role="button"] path[d^="M8.3125"]',
  message: '.ds-message',
  answer: '.ds-markdown',
  continueLike: '.ds-button--outlinedNeutral.ds-button--capsule.ds-button--s',
  // Last seen 2026-05.
  actions: '.ds-message ~ .ds-flex [role="button"]',
};

function read(document: Document): Reading {
  const message = last(document, selectors.message);
  const row = has(message, selectors.answer) ? (message?.parentElement ?? null) : null;
  const running = has(document, selectors.stop);
  // Other buttons share Continue's classes: enough to withhold "finished", too little to claim an ask.
  const ended = !running && has(row, selectors.actions) && !has(row, selectors.continueLike);
  return { turn: row, running, ended, composer: running || has(document, selectors.send) };
}

export const markers: Markers = { selectors, stopControl: '[role="button"]:has(path[d^="M2 4.88"])', read };
