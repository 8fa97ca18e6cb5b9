const reply = (inside = '') => `<div class="fai-CopilotMessage">${inside}</div>`;
const COPY = '<button data-testid="CopyButtonTestId"></button>';

export default [
  ['a finished reply', reply(COPY), { running: false, ended: true }],
  [
    'a running turn',
    `${reply(COPY)}<button><i class="fai-SendButton__stopIcon"></i></button>`,
    { running: true, ended: false },
  ],
  ['a reply that is loading', reply('<p data-testid="loading-message"></p>'), { running: true }],
  ['an earlier reply’s copy button', reply(COPY) + reply(), { ended: false }],
  ['the older site’s stop button', '<button data-testid="stop-button"></button>', { running: true }],
];
