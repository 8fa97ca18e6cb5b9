import { titleWithout } from '../shared/title';
import type { Site } from '../types';

/** `/server/<server, encoded>/session/<id>`, or `/<project folder, encoded>/session/<id>`. */
const SESSION_PATH = /^(.*\/session)\/(ses_\w+)\/?$/;

/** The address of a session on a given server, which need not be the one that served the page. */
export function sessionPath(server: string, sessionId: string): string {
  const encoded = btoa(server).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return `/server/${encoded}/session/${sessionId}`;
}

export const opencode: Site = {
  id: 'opencode',
  name: 'OpenCode',
  mark: { text: 'OC', color: '#3b3838' },
  kind: 'self_hosted',
  hosts: [],
  signs: [{ selector: 'script#oc-theme-preload-script' }],
  locate: (url) => ({ threadId: SESSION_PATH.exec(url.pathname)?.[2] ?? null }),
  threadPath: (threadId, page) => sessionPath(page.origin, threadId),
  outlivesTab: () => true,
  title: titleWithout('OpenCode'),
};
