import { titleWithout } from '../shared/title';
import type { Site } from '../types';

const THREAD = /^\/chat\/([\w-]{20,})\/?$/;

export const kimi: Site = {
  id: 'kimi',
  name: 'Kimi',
  mark: { text: 'K', color: '#1f2937' },
  kind: 'hosted',
  hosts: ['www.kimi.com', 'www.kimi.ai'],
  locate: (url) => ({ threadId: THREAD.exec(url.pathname)?.[1] ?? null }),
  threadPath: (threadId) => `/chat/${threadId}`,
  title: titleWithout('Kimi'),
};
