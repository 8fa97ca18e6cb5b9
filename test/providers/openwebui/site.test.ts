import { expect, test } from 'vitest';
import { openwebui } from '../../../lib/providers/openwebui/site';

test.each([
  ['/', null, '/c/x'],
  ['/c/a-1', 'a-1', '/c/x'],
  ['/ai/c/a-1', 'a-1', '/ai/c/x'],
  ['/ai/', null, '/ai/c/x'],
  ['/ai/folders/f', null, '/ai/c/x'],
  ['/workspace', null, '/c/x'],
])('%s shows thread %s, and thread x opens at %s', (path, threadId, opensAt) => {
  const page = new URL(path, 'https://site.test');
  expect(openwebui.locate(page).threadId).toBe(threadId);
  expect(openwebui.threadPath('x', page)).toBe(opensAt);
});
