import { titleWithout } from '../shared/title';
import type { Site } from '../types';

const LEGACY_HOST = 'copilot.microsoft.com';
const THREAD = /^\/(?:chat\/conversation|chats)\/([\w-]+)\/?$/;

export const copilot: Site = {
  id: 'copilot',
  name: 'Copilot',
  mark: { text: 'Co', color: '#0f5ea8' },
  kind: 'hosted',
  hosts: ['copilot.com', 'www.copilot.com', 'copilot.cloud.microsoft', 'm365.cloud.microsoft', LEGACY_HOST],
  locate: (url) => ({ threadId: THREAD.exec(url.pathname)?.[1] ?? null }),
  threadPath: (threadId, page) =>
    `${page.hostname === LEGACY_HOST ? '/chats' : '/chat/conversation'}/${encodeURIComponent(threadId)}`,
  title: titleWithout('(?:Microsoft (?:365 )?|M365 )?Copilot'),
};
