import { has, last } from '../shared/dom';
import type { Markers, Reading } from '../types';

/** Last seen in December 2026, in versions 1.19.5 and 2.2.5. A name that ends in a digit is that version's alone. */
const selectors = {
  composer1: '[data-component="prompt-input"]',
  composer2: '[data-component="composer-editor"]',
  /** It turns into Send while a draft is typed, and is gone during an ask (in version 2, only during a question). */
  stop1: '[data-action="prompt-submit"][data-icon="stop"]',
  stop2: '[data-action="composer-submit"]:has(use[*|href="#opencode-v2-icon-stop"])',
  /** Every row of a turn has the id of its prompt. */
  row: '[data-timeline-row][data-message-id]',
  working: '[data-timeline-row="Thinking"], [data-timeline-row="Retry"]',
  error: '[data-timeline-row="Error"]',
  /** The copy button, which only a turn's last text has. After a Stop, a divider follows its row. */
  copy: '[data-slot="text-part-copy-wrapper"]',
  /** Background work, which may be a server that never exits. */
  background2: '[data-slot="session-activity-chip"]',
  /** An answered card is made inert and slides out. A hidden tab draws no frames, so there it stays. */
  permission: '[data-component="dock-prompt"][data-kind="permission"]:not([inert] *)',
  question: '[data-component="dock-prompt"][data-kind="question"]:not([inert] *)',
  /** The link back, in the heading of a sub-agent's own page. */
  parentLink: '[data-slot="session-title-parent"]',
};

const stopControl = `${selectors.stop1}, ${selectors.stop2}`;

function read(document: Document): Reading {
  // A sub-agent's work and asks belong to its root's row.
  if (has(document, selectors.parentLink)) return { turn: null, running: false, ended: false, composer: false };
  const row = last(document, selectors.row);
  const ask = (['permission', 'question'] as const).find((reason) => has(document, selectors[reason])) ?? null;
  // An ask does not show a running turn: the page still draws the ask of a stopped one.
  const running = has(document, stopControl) || has(document, selectors.working);
  return {
    turn: row?.getAttribute('data-message-id') ?? null,
    running,
    ended: !running && !ask && has(row, selectors.copy) && !has(document, selectors.background2),
    composer: has(document, selectors.composer1) || has(document, selectors.composer2),
    ask,
    failure: row?.matches(selectors.error) ? 'provider' : null,
  };
}

export const markers: Markers = { selectors, stopControl, read };
