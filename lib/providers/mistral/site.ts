import { titleWithout } from '../shared/title';
import type { Site } from '../types';

const THREAD = /^\/(?:work(?:\/chats)?|chat)\/([\da-f]{8}-[\da-f-]{27})\/?$/i;

export const mistral: Site = {
  id: 'mistral',
  name: 'Mistral',
  mark: { text: 'M', color: '#b8430a' },
  kind: 'hosted',
  hosts: ['chat.mistral.ai'],
  locate: (url) => ({ threadId: THREAD.exec(url.pathname)?.[1] ?? null }),
  threadPath: (threadId, page) =>
    `${/^\/(?:chat|work\/chats)(?=\/|$)/.exec(page.pathname)?.[0] ?? '/work'}/${threadId}`,
  title: titleWithout('Le Chat|Vibe|Mistral AI|Mistral'),
};
