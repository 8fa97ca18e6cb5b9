import { expect, test } from 'vitest';
import { mistral } from '../../../lib/providers/mistral/site';

test.each([
  ['/work/31000000-0000-4000-8000-000000000001', '31000000-0000-4000-8000-000000000001', '/work/x'],
  ['/chat/31000000-0000-4000-8000-000000000001', '31000000-0000-4000-8000-000000000001', '/chat/x'],
  ['/work/projects/31000000-0000-4000-8000-000000000001', null, '/work/x'],
  ['/tasks', null, '/work/x'],
])('%s shows thread %s, and thread x opens at %s', (path, threadId, opensAt) => {
  const page = new URL(path, 'https://site.test');
  expect(mistral.locate(page).threadId).toBe(threadId);
  expect(mistral.threadPath('x', page)).toBe(opensAt);
});
