const turn = (inside: string) => `<ms-chat-turn>${inside}</ms-chat-turn>`;
const ERROR = '<div class="model-error"></div>';

export default [
  ['a run', '<ms-run-button><i class="stoppable-stop"></i></ms-run-button>', { running: true, composer: true }],
  [
    'a run time as no end',
    `${turn('<p class="model-run-time-pill"></p>')}<ms-run-button>`,
    { running: false, ended: false },
  ],
  ['an error', turn(ERROR), { failure: 'provider' }],
  ['an earlier turn’s error', turn(ERROR) + turn(''), { failure: null }],
  ['blocked content', turn('<ms-prompt-feedback><button iconname="warning">'), { failure: 'policy' }],
];
