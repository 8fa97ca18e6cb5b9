import { titleWithout } from '../shared/title';
import type { Place, Site } from '../types';

/** A chat, one that is signed out, a Codex thread or a Dot's task. A Dot's own address does not hold its room's id. */
const THREAD_PATH = /^(?:\/g\/[^/]+)?\/(?:c|uc|local|dots\/thread)\/([^/]+)\/?$/;
const PROJECT_PATH = /^\/g\/g-p-[^/-]+-([^/]+)\//;
const TASK_PATH = /^\/codex(?:\/cloud)?\/tasks\/(task_[^/]+)/;
const PROVISIONAL_ID = /^(?:WEB|local-chatgpt|client-new-thread)(?::|%3A)/i;

/** The id that the client gives a new chat until it knows the server's. */
export function isProvisional(id: string): boolean {
  return PROVISIONAL_ID.test(id);
}

/** The project's name as its address spells it, in lower case with dashes. */
export function projectAt(url: URL): string | undefined {
  return PROJECT_PATH.exec(url.pathname)?.[1];
}

function isTask(threadId: string): boolean {
  return threadId.startsWith('task_');
}

function locate(url: URL): Place {
  const id = (THREAD_PATH.exec(url.pathname) ?? TASK_PATH.exec(url.pathname))?.[1] ?? null;
  const place: Place = id && isProvisional(id) ? { threadId: null, provisional: true } : { threadId: id };
  return url.searchParams.get('temporary-chat') === 'true' ? { ...place, temporary: true } : place;
}

export const chatgpt: Site = {
  id: 'chatgpt',
  name: 'ChatGPT',
  mark: { text: 'GP', color: '#0b7a5f' },
  kind: 'hosted',
  hosts: ['chatgpt.com'],
  locate,
  threadPath: (threadId) => `${isTask(threadId) ? '/codex/cloud/tasks' : '/c'}/${encodeURIComponent(threadId)}`,
  productName: (threadId) => (isTask(threadId) ? 'ChatGPT Codex' : null),
  title: titleWithout('ChatGPT|Codex'),
};
