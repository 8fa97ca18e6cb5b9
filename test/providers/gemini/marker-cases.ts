const reply = (inside: string) => `<model-response>${inside}</model-response>`;
const FOOTER = '<div class="response-footer complete"></div>';
const plan = (state = '') =>
  `<deep-research-confirmation-widget><button data-test-id="confirm-button" ${state}></button></deep-research-confirmation-widget>`;
const panel = (inside = '') => `<deep-research-immersive-panel>${inside}</deep-research-immersive-panel>`;

export default [
  ['a finished reply', reply(FOOTER), { running: false, ended: true, ask: null }],
  [
    'a reply being written after a finished one',
    reply(FOOTER) + reply('<p class="markdown" aria-busy="true">'),
    { running: true, ended: false },
  ],
  [
    'a pending request after a finished reply',
    `${reply(FOOTER)}<pending-request>`,
    { running: true, ended: false, turn: null },
  ],
  ['the gap between the stop button and the footer', reply(''), { running: false, ended: false }],
  ['a plan', reply(plan() + FOOTER), { ask: 'permission' }],
  ['a plan already confirmed', reply(plan('disabled') + FOOTER), { ask: null }],
  ['a plan in an earlier reply', reply(plan()) + reply(FOOTER), { ask: null }],
  ['research whose reply looks finished', reply(FOOTER) + panel(), { running: true, ended: false }],
  ['a report', reply(FOOTER) + panel('<button data-test-id="export-menu-button">'), { running: false, ended: true }],
  ['a stopped reply', reply('<p class="stopped-draft-message">'), { stopped: true }],
  ['a stop notice inside a hidden part', reply('<div hidden><p class="stopped-draft-message">'), { stopped: false }],
  ['a reply’s id', `<div class="conversation-container" id="1f">${reply('')}</div>`, { turn: 'r_1f' }],
];
