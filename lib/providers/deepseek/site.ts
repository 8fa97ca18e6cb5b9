import { titleWithout } from '../shared/title';
import type { Site } from '../types';

const THREAD = /^\/a\/chat\/s\/([\w-]+)\/?$/;

export const deepseek: Site = {
  id: 'deepseek',
  name: 'DeepSeek',
  mark: { text: 'DS', color: '#3451d1' },
  kind: 'hosted',
  hosts: ['chat.deepseek.com'],
  locate: (url) => ({ threadId: THREAD.exec(url.pathname)?.[1] ?? null }),
  threadPath: (threadId) => `/a/chat/s/${threadId}`,
  title: titleWithout('DeepSeek - Into the Unknown|DeepSeek'),
};
