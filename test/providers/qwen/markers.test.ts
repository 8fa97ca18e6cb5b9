import { JSDOM } from 'jsdom';
import { expect, test } from 'vitest';
import { markers } from '../../../lib/providers/qwen/markers';

const read = (html: string) => markers.read(new JSDOM(html).window.document);

const reply = (id: string, inner = '') => `<div class="qwen-chat-message-assistant" id="${id}">${inner}</div>`;
const REGENERATE = '<div class="qwen-chat-package-comp-new-action-control-container-regenerate"></div>';
const COMPOSER = '<textarea class="message-input-textarea"></textarea>';
const STOP = '<button class="stop-button"></button>';

test('only the newest reply can end the turn', () => {
  expect(read(reply('a', REGENERATE) + COMPOSER)).toMatchObject({ turn: 'a', ended: true, composer: true, ask: null });
  expect(read(reply('a', REGENERATE) + reply('b'))).toMatchObject({ turn: 'b', ended: false, composer: false });
  expect(read(reply('a', REGENERATE) + STOP)).toMatchObject({ running: true, ended: false });
});

test('a comparison asks once both replies are written', () => {
  const comparison =
    '<div class="qwen-chat-message-dual-message"><button class="smrm-card__prefer-btn"></button></div>';
  expect(read(comparison + STOP).ask).toBeNull();
  expect(read(comparison).ask).toBe('question');
});
