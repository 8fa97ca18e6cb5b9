const control = (icon: string) => `<div role="button"><svg><path d="${icon}"></path></svg></div>`;
const [STOP, SEND] = [control('M2 4.88C2 3'), control('M8.3125 0.98')];
const row = (footer = '') =>
  `<div><div class="ds-message"><div class="ds-markdown"></div></div><div class="ds-flex">${footer}</div></div>`;
const ACTION = '<div role="button"></div>';
const MAYBE_CONTINUE = '<div class="ds-button--outlinedNeutral ds-button--capsule ds-button--s"></div>';

export default [
  ['the stop icon', row(ACTION) + STOP, { running: true, ended: false, composer: true }],
  ['the send icon', row(ACTION) + SEND, { running: false, ended: true, composer: true }],
  ['an earlier reply’s actions', row(ACTION) + row() + SEND, { ended: false }],
  ['a prompt after a reply', `${row(ACTION)}<div><div class="ds-message"></div></div>${SEND}`, { ended: false }],
  ['a possible Continue', row(ACTION + MAYBE_CONTINUE) + SEND, { ended: false }],
  ['the whole stop button as the stop control', STOP + SEND, { stopControls: [STOP] }],
  ['no stop control in the send button', SEND, { stopControls: [] }],
];
