import { JSDOM } from 'jsdom';
import { expect, test } from 'vitest';
import { markers } from '../../../lib/providers/aistudio/markers';

const read = (html: string) => markers.read(new JSDOM(html).window.document);
const turn = (inside: string) => `<ms-chat-turn>${inside}</ms-chat-turn>`;
const ERROR = '<div class="model-error"></div>';

test.each([
  ['a run', '<ms-run-button><i class="stoppable-stop"></i></ms-run-button>', { running: true, composer: true }],
  [
    'a run time as no end',
    `${turn('<p class="model-run-time-pill"></p>')}<ms-run-button>`,
    { running: false, ended: false },
  ],
  ['an error', turn(ERROR), { failure: 'provider' }],
  ['an earlier turn’s error', turn(ERROR) + turn(''), { failure: null }],
  ['blocked content', turn('<ms-prompt-feedback><button iconname="warning">'), { failure: 'policy' }],
])('reads %s', (_name, html, reading) => {
  expect(read(html)).toMatchObject(reading);
});
