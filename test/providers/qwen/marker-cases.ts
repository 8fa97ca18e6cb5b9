const reply = (id: string, inner = '') => `<div class="qwen-chat-message-assistant" id="${id}">${inner}</div>`;
const REGENERATE = '<div class="qwen-chat-package-comp-new-action-control-container-regenerate"></div>';
const COMPOSER = '<textarea class="message-input-textarea"></textarea>';
const STOP = '<button class="stop-button"></button>';
const COMPARISON = '<div class="qwen-chat-message-dual-message"><button class="smrm-card__prefer-btn"></button></div>';

export default [
  ['a finished reply', reply('a', REGENERATE) + COMPOSER, { turn: 'a', ended: true, composer: true, ask: null }],
  ['an earlier reply’s actions', reply('a', REGENERATE) + reply('b'), { turn: 'b', ended: false, composer: false }],
  ['a running turn', reply('a', REGENERATE) + STOP, { running: true, ended: false }],
  ['a comparison being written', COMPARISON + STOP, { ask: null }],
  ['a written comparison', COMPARISON, { ask: 'question' }],
];
