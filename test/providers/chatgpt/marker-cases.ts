const QUIET = { running: false, ended: false, ask: null, failure: null };

const turn = (state: string, inside = '', key = 'u1') =>
  `<div data-turn-key="${key}" data-talvt-turn-state="${state}">
      <div data-chatgpt-search-unit-key="${key}:assistant">Text</div>${inside}</div>`;
const card = (button: string) => `<aside role="alert" data-codex-approval-surface="true">May I?${button}</aside>`;

const newClient = [
  ['an idle composer', '<form data-chatgpt-composer></form>', { turn: null, composer: true }],
  ['a page that it cannot read', '<main><textarea></textarea></main>', { composer: false }],
  ['the newest turn alone', turn('complete') + turn('in_progress', '', 'u2'), { turn: 'u2', running: true }],
  ['an end beside an empty alert region', turn('complete', '<aside role="alert"></aside>'), { ended: true }],
  ['no end without a reply', '<div data-turn-key="u1" data-talvt-turn-state="complete"></div>', {}],
  [
    'a failure that stays in progress',
    turn('in_progress', '<aside role="alert">Oups</aside>'),
    { failure: 'provider' },
  ],
  ['a failure marked complete', turn('complete', '<aside role="alert">Trop long</aside>'), { failure: 'provider' }],
  ['a pending approval', turn('complete', card('<button>허용</button>')), { ask: 'permission' }],
  ['an approval by the composer', turn('complete') + card('<button>允许</button>'), { ask: 'permission' }],
  ['an answered approval', turn('complete', card('<button disabled>허용</button>')), { ended: true }],
  [
    'an earlier turn’s approval',
    turn('complete', card('<button></button>')) + turn('complete', '', 'u2'),
    { ended: true },
  ],
  ['a Codex question', turn('complete', '<button data-request-input-dismiss></button>'), { ask: 'question' }],
  [
    'the wrapper of every Codex thread',
    `<div data-request-input-activity-root>${turn('complete')}</div>`,
    { ended: true },
  ],
  [
    'a Codex answer with no turn state',
    '<div data-turn-key="u1"><div data-local-conversation-final-assistant="true"></div></div>',
    {},
  ],
  [
    'a signed-out reply',
    '<section data-web-mobile-conversation><p data-message-streaming></p></section>',
    { running: true, composer: true },
  ],
  ['a reconnection', turn('complete', '<p role="status"><i class="text-chatgpt-recovery"></i></p>'), { running: true }],
  [
    'past a page that was left',
    `${turn('complete')}<div data-app-shell-active-page="false">${turn('in_progress', '', 'u2')}</div>`,
    { turn: 'u1', ended: true },
  ],
];

const article = (role: string, inside = '') =>
  `<article data-testid="conversation-turn-2" data-turn="${role}">${inside}</article>`;
const COPY = '<button data-testid="copy-turn-action-button"></button>';
const STOP = '<button data-testid="stop-button"></button>';
const RED = '<p class="text-token-text-error">Erreur</p>';

const oldClient = [
  ['an end', article('assistant', COPY), { ended: true }],
  ['actions that appear early', article('assistant', COPY) + STOP, { running: true }],
  ['a gap with no controls', article('assistant', 'Thinking'), {}],
  ['the copy button of a prompt', article('user', COPY), {}],
  ['a failure', article('assistant', RED + COPY), { failure: 'provider' }],
  ['red text in a running turn', article('assistant', RED) + STOP, { running: true }],
  [
    'an approval',
    article('assistant', '<div data-testid="tool-approval-card"><button></button></div>'),
    { ask: 'permission' },
  ],
];

const inClient = (client, cases) =>
  cases.map(([name, html, reading]) => [`${name} (${client} client)`, html, { ...QUIET, ...reading }]);

export default [...inClient('new', newClient), ...inClient('old', oldClient)];
