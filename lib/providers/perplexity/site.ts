import { titleWithout } from '../shared/title';
import type { Site } from '../types';

const THREAD = /^\/(?:search|computer\/tasks)\/([^/]+)\/?$/;

export const perplexity: Site = {
  id: 'perplexity',
  name: 'Perplexity',
  mark: { text: 'P', color: '#1b6f7a' },
  kind: 'hosted',
  hosts: ['www.perplexity.ai'],
  locate: (url) => ({ threadId: THREAD.exec(url.pathname)?.[1] ?? null }),
  threadPath: (threadId) => `/search/${threadId}`,
  title: titleWithout('Perplexity(?: AI)?'),
};
