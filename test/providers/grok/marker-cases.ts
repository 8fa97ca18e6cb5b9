const row = (inside: string, actions = '') =>
  `<div id="response-1"><div data-testid="assistant-message">${inside}</div><div class="action-buttons last-response">${actions}</div></div>`;
const BUTTON = '<button></button>';

export default [
  ['work before any text', row('<p data-testid="canvas-working-indicator"></p>'), { running: true, ended: false }],
  ['text with no stop button', row('<span data-sd-animate></span>'), { running: true, ended: false }],
  ['an empty row of actions', row(''), { running: false, ended: false }],
  [
    'a finished reply',
    row('<p data-testid="canvas-working-indicator" data-settled></p>', BUTTON),
    { running: false, ended: true },
  ],
  ['an earlier reply’s actions', row('', BUTTON) + row(''), { ended: false }],
];
