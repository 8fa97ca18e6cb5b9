import { titleWithout } from '../shared/title';
import type { Site } from '../types';

const THREAD = /\/c\/([\w-]+)\/?$/;
/** What stands before a chat, a folder or the home page is the path prefix of the installation. */
const PREFIX = /^(.*?)\/(?:(?:c|folders)\/[^/]+\/?)?$/;

export const openwebui: Site = {
  id: 'openwebui',
  name: 'Open WebUI',
  mark: { text: 'OI', color: '#334155' },
  kind: 'self_hosted',
  hosts: [],
  signs: [{ global: 'WEBUI_VERSION' }, { selector: 'script[src$="/static/loader.js"]' }],
  locate: (url) => ({ threadId: THREAD.exec(url.pathname)?.[1] ?? null }),
  threadPath: (threadId, page) => `${PREFIX.exec(page.pathname)?.[1] ?? ''}/c/${threadId}`,
  title: titleWithout('Open WebUI'),
};
