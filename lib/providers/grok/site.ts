import { titleWithout } from '../shared/title';
import type { Site } from '../types';

const THREAD = /^\/c\/([\w-]+)\/?$/;

export const grok: Site = {
  id: 'grok',
  name: 'Grok',
  mark: { text: 'Gk', color: '#26262b' },
  kind: 'hosted',
  hosts: ['grok.com'],
  locate: (url) => ({ threadId: THREAD.exec(url.pathname)?.[1] ?? null }),
  threadPath: (threadId) => `/c/${encodeURIComponent(threadId)}`,
  title: titleWithout('Grok'),
};
