import { banner, card, FOOTER, STOPPED_FOOTER } from './page';

const reply = (inside: string) => `<model-response>${inside}</model-response>`;
const steps = (state = '') => `<spark-thinking-steps><p class="thinking-header ${state}"></p></spark-thinking-steps>`;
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
  ['a stopped footer', reply(STOPPED_FOOTER), { stopped: true, ended: false }],
  ['a line of status beside the actions', reply(`${STOPPED_FOOTER}<message-actions>`), { stopped: false, ended: true }],
  ['an approval card', reply(card() + FOOTER), { ask: 'permission' }],
  [
    'the newer card, beside a stop button',
    `${reply(card('', 'remy-confirmation-card-v2'))}<p class="send-button stop">`,
    { ask: 'permission' },
  ],
  ['an answered card', reply(card('disabled') + FOOTER), { ask: null, ended: true }],
  ['a card in an earlier reply', reply(card()) + reply(FOOTER), { ask: null }],
  ['a Task that waits', reply(banner('?') + FOOTER), { ask: 'question' }],
  ['an empty banner', reply(banner(' ') + FOOTER), { ask: null, ended: true }],
  ['a Task at work', reply(steps()), { running: true }],
  ['a footer under unfinished steps', reply(steps() + FOOTER), { running: false, ended: false }],
  ['a finished Task', reply(steps('done') + FOOTER), { running: false, ended: true }],
  ['a stop button known by its log id', '<input-area-v2><button jslog="188689;track">', { running: true }],
  ['a reply’s id', `<div class="conversation-container" id="1f">${reply('')}</div>`, { turn: 'r_1f' }],
];
