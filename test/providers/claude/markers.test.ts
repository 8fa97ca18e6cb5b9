import { JSDOM } from 'jsdom';
import { describe, expect, it } from 'vitest';
import { markers } from '../../../lib/providers/claude/markers';
import { CHAT_PAGE } from './steps';

const read = (html: string, url = CHAT_PAGE) => markers.read(new JSDOM(html, { url }).window.document);
const marked = (testId: string, inside = '', attributes = '') =>
  `<div data-testid="${testId}" ${attributes}>${inside}</div>`;
const reply = (key: string, streaming: boolean, inside = '') =>
  marked('assistant-message', inside, `data-turn-key="${key}" data-is-streaming="${streaming}"`);
const row = (inside: string, fromTail = 0) => marked('transcript-row', inside, `data-perf-row-from-tail="${fromTail}"`);
const stop = marked('chat-input-stop');

describe('a Claude chat', () => {
  it('has ended when its newest reply says so, whatever empty regions are around it', () => {
    const regions = `<div data-approval-stack data-approval-stack-empty></div>${marked('hub-turn-failure-announcer')}`;
    expect(read(row(reply('a1', false)) + regions + marked('chat-input'))).toEqual({
      turn: 'a1',
      running: false,
      ended: true,
      composer: true,
      ask: null,
      failure: null,
    });
  });

  it.each([
    ['its reply streams', row(reply('a1', false), 1) + row(reply('a2', true))],
    ['the stop button stays', row(reply('a2', false)) + stop],
    ['the classic wrapper streams', '<div data-is-streaming="true"></div>'],
  ])('runs while %s', (_, html) => {
    expect(read(html)).toMatchObject({ running: true, ended: false });
  });

  it.each([
    ['the attribute is missing', row(marked('assistant-message'))],
    ['the newest row is a prompt', row(reply('a1', false), 1) + row('Hello')],
    ['the newest row is unmounted', row(reply('a1', false), 6)],
    ['the reply has a warning', row(reply('a1', false, marked('message-warning')))],
  ])('has not ended if %s', (_, html) => {
    expect(read(html)).toMatchObject({ running: false, ended: false });
  });

  it("is not held back by an earlier reply's warning", () => {
    expect(read(row(reply('a1', false, marked('message-warning')), 1) + row(reply('a2', false))).ended).toBe(true);
  });

  it('tells a question from an approval', () => {
    expect(read('<div data-approval-card-root></div>').ask).toBe('permission');
    expect(read('<div data-approval-card-root><div data-ask-user-input-banner></div></div>').ask).toBe('question');
  });

  it('has failed when that is announced and nothing runs', () => {
    const announcement = marked('hub-turn-failure-announcer', '문제가 발생했습니다');
    expect(read(announcement).failure).toBe('provider');
    expect(read(announcement + stop).failure).toBeNull();
  });
});

describe('a Claude Code session', () => {
  const readCode = (html: string) => read(html, 'https://claude.ai/code/session_01A');

  it('runs and asks by its own markers', () => {
    expect(readCode(marked('code-prompt-stop')).running).toBe(true);
    expect(readCode(marked('code-working-line', '', 'data-turn-working="true"')).running).toBe(true);
    expect(readCode('<div class="epitaxy-approval-card"></div>').ask).toBe('permission');
  });

  it("never ends by the chat's attribute, which is always false there", () => {
    expect(readCode(row(reply('a1', false)))).toMatchObject({ running: false, ended: false });
  });
});
