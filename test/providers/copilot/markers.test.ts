import { JSDOM } from 'jsdom';
import { expect, test } from 'vitest';
import { markers } from '../../../lib/providers/copilot/markers';

const read = (html: string) => markers.read(new JSDOM(html).window.document);
const reply = (inside = '') => `<div class="fai-CopilotMessage">${inside}</div>`;
const COPY = '<button data-testid="CopyButtonTestId"></button>';

test.each([
  ['a finished reply', reply(COPY), { running: false, ended: true }],
  [
    'a running turn',
    `${reply(COPY)}<button><i class="fai-SendButton__stopIcon"></i></button>`,
    { running: true, ended: false },
  ],
  ['a reply that is loading', reply('<p data-testid="loading-message"></p>'), { running: true }],
  ['an earlier reply’s copy button', reply(COPY) + reply(), { ended: false }],
  ['the older site’s stop button', '<button data-testid="stop-button"></button>', { running: true }],
])('reads %s', (_name, html, reading) => {
  expect(read(html)).toMatchObject(reading);
});
