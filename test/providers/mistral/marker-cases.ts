const page = (inReply: string, inForm = '') =>
  `<div data-message-author-role="assistant">${inReply}</div><form><div class="ProseMirror"></div>${inForm}</form>`;
const REWRITE = '<button aria-label="Réécrire"><svg class="lucide-refresh-ccw"></svg></button>';

export default [
  [
    'a finished reply in any language, while it is read aloud',
    page(`${REWRITE}<button aria-label="Stop reading"></button>`),
    { running: false, ended: true, composer: true },
  ],
  ['a running reply', page('', '<button aria-label="Stop generation"></button>'), { running: true, composer: true }],
  [
    'a running reply in another language as unreadable',
    page('', '<button aria-label="Arrêter"></button>'),
    { running: false, ended: false, composer: false },
  ],
];
