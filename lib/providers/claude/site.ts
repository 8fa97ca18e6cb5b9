import { titleWithout } from '../shared/title';
import type { Place, Site } from '../types';

const CHAT_PATH = /^\/chat\/([\w-]+)/;
const SESSION_PATH = /^\/(?:code|cowork)\/([\w-]+)/;
const PROJECT_PATH = /^\/code\/project\/(chan_[\w-]+)/;
const DESIGN_PATH = /^\/design\/p\/([\w-]+)/;
const PROJECT_ID = /^(?:chan|cmsg)_/;
const SESSION_ID = /^(?:session|cse)_([\w-]+)$/;

/** A Claude Code session is `cse_X` in the API and `session_X` in addresses. Its thread takes the second form. */
export function sessionThreadId(id: string | undefined): string | null {
  const name = SESSION_ID.exec(id ?? '')?.[1];
  return name ? `session_${name}` : null;
}

export function isCodePage(url: URL): boolean {
  return /^\/(?:code|cowork)(?:\/|$)/.test(url.pathname);
}

export function isProjectPage(url: URL): boolean {
  return PROJECT_PATH.test(url.pathname);
}

/** The address of a Code project's own chat, or of one of its threads. */
export function projectPath(channelId: string, threadId: string): string {
  const query = threadId === channelId ? '' : `?thread=${encodeURIComponent(threadId)}`;
  return `/code/project/${encodeURIComponent(channelId)}${query}`;
}

export function designProjectAt(url: URL): string | undefined {
  return DESIGN_PATH.exec(url.pathname)?.[1];
}

function isCodeThread(threadId: string): boolean {
  return SESSION_ID.test(threadId) || PROJECT_ID.test(threadId);
}

function threadAt(url: URL): string | null {
  const channelId = PROJECT_PATH.exec(url.pathname)?.[1];
  if (channelId) return url.searchParams.get('thread') || channelId;
  const chatId = CHAT_PATH.exec(url.pathname)?.[1] ?? designProjectAt(url);
  return chatId ?? sessionThreadId(SESSION_PATH.exec(url.pathname)?.[1]);
}

function threadPath(threadId: string, page: URL): string {
  if (threadId.startsWith('chan_')) return projectPath(threadId, threadId);
  const channelId = PROJECT_PATH.exec(page.pathname)?.[1];
  if (threadId.startsWith('cmsg_')) return channelId ? projectPath(channelId, threadId) : '/code';
  if (designProjectAt(page) === threadId) return `/design/p/${threadId}`;
  return `/${sessionThreadId(threadId) ? 'code' : 'chat'}/${encodeURIComponent(threadId)}`;
}

function locate(url: URL): Place {
  const threadId = threadAt(url);
  return url.searchParams.has('incognito') ? { threadId, temporary: true } : { threadId };
}

export const claude: Site = {
  id: 'claude',
  name: 'Claude',
  mark: { text: 'Cl', color: '#b4502b' },
  kind: 'hosted',
  hosts: ['claude.ai'],
  locate,
  threadPath,
  productName: (threadId) => (isCodeThread(threadId) ? 'Claude Code' : null),
  outlivesTab: isCodeThread,
  title: titleWithout('Claude Code|Claude Design|Claude'),
};
