import { accountPath, accountPrefix } from '../shared/google-account';
import { titleWithout } from '../shared/title';
import type { Site } from '../types';

const THREAD = /^(?:\/u\/\d+)?\/(?:app|spark\/chat|gem\/[^/]+)\/([0-9a-f]{8,})\/?$/;

export const gemini: Site = {
  id: 'gemini',
  name: 'Gemini',
  mark: { text: 'G', color: '#1a5fd0' },
  kind: 'hosted',
  hosts: ['gemini.google.com'],
  locate: (url) => ({ threadId: THREAD.exec(url.pathname)?.[1] ?? null }),
  threadPath: (threadId, page) => accountPath(page, `/app/${encodeURIComponent(threadId)}`),
  account: accountPrefix,
  title: titleWithout('\u200e?(?:Google )?Gemini'),
};
