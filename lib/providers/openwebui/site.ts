import { titleWithout } from '../shared/title';
import type { Site } from '../types';

const THREAD = /\/c\/([\w-]+)\/?$/;
/** What stands before a chat, a folder or the home page is the path prefix of the installation. */
const PREFIX = /^(.*?)\/(?:(?:c|folders)\/[^/]+\/?)?$/;

/** A temporary chat has no address. Its id is `temporary:` or `local:` and the socket's id, which must stay in the tab. */
export function hasAddress(chatId: string): boolean {
  return /^[\w-]+$/.test(chatId) && chatId !== 'local';
}

export const openwebui: Site = {
  id: 'openwebui',
  name: 'Open WebUI',
  mark: { text: 'OI', color: '#334155' },
  kind: 'self_hosted',
  hosts: [],
  signs: [{ global: 'WEBUI_VERSION' }, { selector: 'script[src$="/static/loader.js"]' }],
  locate: (url) => ({ threadId: THREAD.exec(url.pathname)?.[1] ?? null }),
  threadPath: (threadId, page) => `${PREFIX.exec(page.pathname)?.[1] ?? ''}/c/${threadId}`,
  outlivesTab: hasAddress,
  title: titleWithout('Open WebUI'),
};
