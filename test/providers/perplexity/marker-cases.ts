import { icon } from './fixtures';

const answer = (inside = '') => `<div class="prose" data-renderer="lm">${inside}</div>`;
const composer = (inside = '') => `<div data-ask-input-container="true">${inside}</div>`;
const COPY = icon('copy');
const STOP = icon('player-stop-filled');

export default [
  ['a finished answer', answer() + COPY + composer(), { running: false, ended: true, composer: true }],
  ['a running answer', answer() + COPY + composer(STOP), { running: true, ended: false }],
  ['read-aloud', answer() + COPY + STOP + composer(), { running: false, ended: true }],
  ['an earlier answer’s copy button', answer() + COPY + answer(), { ended: false }],
  ['a code block’s copy button', answer(COPY), { ended: false }],
];
