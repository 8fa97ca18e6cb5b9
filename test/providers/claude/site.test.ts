import { expect, it } from 'vitest';
import { claude } from '../../../lib/providers/claude/site';

const page = new URL('https://claude.ai/');

it.each([
  ['/new', { threadId: null }],
  ['/code', { threadId: null }],
  ['/project/p-1', { threadId: null }],
  ['/new?incognito', { threadId: null, temporary: true }],
  ['/chat/c-1', { threadId: 'c-1' }],
  ['/code/session_01A', { threadId: 'session_01A' }],
  ['/code/project/chan_01A', { threadId: 'chan_01A' }],
  ['/code/project/chan_01A?thread=cmsg_01B', { threadId: 'cmsg_01B' }],
  ['/design', { threadId: null }],
  ['/design/p/d-1', { threadId: 'd-1' }],
  ['/cowork/cse_01A', { threadId: 'session_01A' }],
])('locates %s', (path, place) => {
  expect(claude.locate(new URL(path, page))).toEqual(place);
});

it('opens and names a Code session apart from a chat', () => {
  expect(['c-1', 'session_01A'].map((id) => [claude.threadPath(id, page), claude.productName?.(id)])).toEqual([
    ['/chat/c-1', null],
    ['/code/session_01A', 'Claude Code'],
  ]);
});
