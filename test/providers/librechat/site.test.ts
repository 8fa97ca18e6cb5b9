import { expect, test } from 'vitest';
import { librechat } from '../../../lib/providers/librechat/site';

test.each([
  ['/c/new', null, '/c/x'],
  ['/c/a-1', 'a-1', '/c/x'],
  ['/ai/c/new', null, '/ai/c/x'],
  ['/ai/c/newer', 'newer', '/ai/c/x'],
  ['/search', null, '/c/x'],
])('%s shows thread %s, and thread x opens at %s', (path, threadId, opensAt) => {
  const page = new URL(path, 'https://site.test');
  expect(librechat.locate(page).threadId).toBe(threadId);
  expect(librechat.threadPath('x', page)).toBe(opensAt);
});
