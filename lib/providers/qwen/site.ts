import { titleWithout } from '../shared/title';
import type { Site } from '../types';

const THREAD = /^\/c\/([\da-f]{8}-[\da-f-]{27})\/?$/i;

export const qwen: Site = {
  id: 'qwen',
  name: 'Qwen',
  mark: { text: 'Q', color: '#5b3fd0' },
  kind: 'hosted',
  hosts: ['chat.qwen.ai'],
  locate: (url) => ({ threadId: THREAD.exec(url.pathname)?.[1] ?? null }),
  threadPath: (threadId) => `/c/${threadId}`,
  title: titleWithout('Qwen Studio|Qwen Chat|Qwen'),
};
