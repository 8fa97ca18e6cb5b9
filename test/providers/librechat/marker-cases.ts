const COMPOSER = '<textarea data-testid="text-input"></textarea>';
const NO_OUTCOME = { ended: false, stopped: undefined, ask: undefined, failure: undefined };

export default [
  ['a running turn', `${COMPOSER}<button data-testid="stop-generation-button"></button>`, { running: true }],
  [
    'an alert as no outcome',
    `${COMPOSER}<div role="alert"></div>`,
    { turn: null, running: false, composer: true, ...NO_OUTCOME },
  ],
];
