import { titleWithout } from '../shared/title';
import type { Site } from '../types';

const THREAD = /^\/c\/([\w-]+)\/?$/;
const PROJECT = /^\/project\/[^/]+\/?$/;

function projectChatAt(url: URL): string | null {
  return (PROJECT.test(url.pathname) && url.searchParams.get('chat')) || null;
}

export const grok: Site = {
  id: 'grok',
  name: 'Grok',
  mark: { text: 'Gk', color: '#26262b' },
  kind: 'hosted',
  hosts: ['grok.com'],
  locate: (url) => ({ threadId: THREAD.exec(url.pathname)?.[1] ?? projectChatAt(url) }),
  threadPath: (threadId) => `/c/${encodeURIComponent(threadId)}`,
  title: titleWithout('Grok'),
};
