import { titleWithout } from '../shared/title';
import type { Site } from '../types';

const LEGACY_HOST = 'copilot.microsoft.com';
const THREAD = /^\/(?:chat(?:\/agent\/[^/]+)?\/conversation|chats)\/([\w-]+)\/?$/;
const AGENT = /^\/chat\/agent\/[^/]+/;
const CODE_TASK = /^code-/;

/** The agent's home, if this page belongs to one. */
export function agentPath(page: URL): string | undefined {
  return AGENT.exec(page.pathname)?.[0];
}

function threadPath(threadId: string, page: URL): string {
  if (CODE_TASK.test(threadId)) return '/code';
  return `${page.hostname === LEGACY_HOST ? '/chats' : '/chat/conversation'}/${encodeURIComponent(threadId)}`;
}

export const copilot: Site = {
  id: 'copilot',
  name: 'Copilot',
  mark: { text: 'Co', color: '#0f5ea8' },
  kind: 'hosted',
  hosts: ['copilot.com', 'www.copilot.com', 'copilot.cloud.microsoft', 'm365.cloud.microsoft', LEGACY_HOST],
  locate: (url) => ({ threadId: THREAD.exec(url.pathname)?.[1] ?? null }),
  threadPath,
  productName: (threadId) => (CODE_TASK.test(threadId) ? 'Copilot Code' : null),
  title: titleWithout('(?:Microsoft (?:365 )?|M365 )?Copilot'),
};
