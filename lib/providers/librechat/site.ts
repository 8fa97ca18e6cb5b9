import { titleWithout } from '../shared/title';
import type { Site } from '../types';

const THREAD = /\/c\/(?!new\/?$)([\w-]+)\/?$/;
/** What stands before a chat or the home page is the path prefix of the installation. */
const PREFIX = /^(.*?)\/(?:c\/[^/]+\/?)?$/;

export const librechat: Site = {
  id: 'librechat',
  name: 'LibreChat',
  mark: { text: 'LC', color: '#0f6b7a' },
  kind: 'self_hosted',
  hosts: [],
  // Its composer and addresses look like those of other products, so they are no sign.
  signs: [{ requestPath: '/api/agents/chat/' }, { selector: '#root > #loading-container' }],
  locate: (url) => ({ threadId: THREAD.exec(url.pathname)?.[1] ?? null }),
  threadPath: (threadId, page) => `${PREFIX.exec(page.pathname)?.[1] ?? ''}/c/${threadId}`,
  outlivesTab: () => true,
  title: titleWithout('LibreChat'),
};
