const reply = (inner = '') => `<div class="chat-content-item-assistant">${inner}</div>`;
const ACTIONS = '<div class="segment-assistant-actions"></div>';
const IDLE = '<div class="send-button-container disabled"></div>';

export default [
  ['a chat’s stop control', `${reply()}<div class="send-button-container stop"></div>`, { running: true }],
  [
    'an agent task’s stop control',
    `${reply(ACTIONS)}${IDLE}<button class="task-bar-stop"></button>`,
    { running: true, ended: false },
  ],
  ['an idle composer alone as no end', reply() + IDLE, { running: false, ended: false, composer: true }],
  ['a finished reply', reply(ACTIONS) + IDLE, { ended: true }],
];
