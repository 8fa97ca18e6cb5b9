const page = (inReply: string, inForm = '') =>
  `<div id="message-a1">${inReply}</div><form id="message-input-container"><div id="chat-input"></div>${inForm}</form>`;

export default [
  ['a running reply', page('', '<button aria-label="Stop"></button>'), { turn: 'message-a1', running: true }],
  ['a finished reply', page('<button class="regenerate-response-button"></button>'), { ended: true, composer: true }],
  ['a translated or hidden stop button as unreadable', page(''), { running: false, ended: false, composer: false }],
  [
    'a failed reply',
    '<div id="message-a1"><div class="items-start rounded-2xl bg-black/[0.03]"><svg></svg></div><button class="regenerate-response-button"></button></div>',
    { ended: false },
  ],
];
