import { has, last } from '../shared/dom';
import type { Markers, Reading } from '../types';

/** Last seen in December 2026, in version 1.19.5. */
const selectors = {
  composer: '[data-component="prompt-input"]',
  /** It turns into Send while a draft is typed, and is gone during an ask. */
  stop: '[data-action="prompt-submit"][data-icon="stop"]',
  /** Every row of a turn has the id of its prompt. */
  row: '[data-timeline-row][data-message-id]',
  working: '[data-timeline-row="Thinking"], [data-timeline-row="Retry"]',
  error: '[data-timeline-row="Error"]',
  /** The copy button, which only the last text of a finished turn has. */
  copy: '[data-slot="text-part-copy-wrapper"]',
  permission: '[data-component="dock-prompt"][data-kind="permission"]',
  question: '[data-component="dock-prompt"][data-kind="question"]',
  /** The link back, in the heading of a sub-agent's own page. */
  parentLink: '[data-slot="session-title-parent"]',
};

function read(document: Document): Reading {
  // A sub-agent's work and asks belong to its root's row.
  if (has(document, selectors.parentLink)) return { turn: null, running: false, ended: false, composer: false };
  const row = last(document, selectors.row);
  const ask = (['permission', 'question'] as const).find((reason) => has(document, selectors[reason])) ?? null;
  // An ask does not show a running turn: the server still lists the ask of a stopped one, and the page draws it.
  const running = has(document, selectors.stop) || has(document, selectors.working);
  return {
    turn: row?.getAttribute('data-message-id') ?? null,
    running,
    ended: !running && !ask && has(row, selectors.copy),
    composer: has(document, selectors.composer),
    ask,
    failure: row?.matches(selectors.error) ? 'provider' : null,
  };
}

export const markers: Markers = { selectors, stopControl: selectors.stop, read };
