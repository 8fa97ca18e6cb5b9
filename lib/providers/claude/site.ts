import { titleWithout } from '../shared/title';
import type { Place, Site } from '../types';

const CHAT_PATH = /^\/chat\/([\w-]+)/;
const SESSION_PATH = /^\/(?:code|cowork)\/([\w-]+)/;
const SESSION_ID = /^(?:session|cse)_([\w-]+)$/;

/** A Claude Code session is `cse_X` in the API and `session_X` in addresses. Its thread takes the second form. */
export function sessionThreadId(id: string | undefined): string | null {
  const name = SESSION_ID.exec(id ?? '')?.[1];
  return name ? `session_${name}` : null;
}

export function isCodePage(url: URL): boolean {
  return /^\/(?:code|cowork)(?:\/|$)/.test(url.pathname);
}

function locate(url: URL): Place {
  const threadId = CHAT_PATH.exec(url.pathname)?.[1] ?? sessionThreadId(SESSION_PATH.exec(url.pathname)?.[1]);
  return url.searchParams.has('incognito') ? { threadId, temporary: true } : { threadId };
}

export const claude: Site = {
  id: 'claude',
  name: 'Claude',
  mark: { text: 'Cl', color: '#b4502b' },
  kind: 'hosted',
  hosts: ['claude.ai'],
  locate,
  threadPath: (threadId) => `/${sessionThreadId(threadId) ? 'code' : 'chat'}/${encodeURIComponent(threadId)}`,
  productName: (threadId) => (sessionThreadId(threadId) ? 'Claude Code' : null),
  title: titleWithout('Claude Code|Claude'),
};
