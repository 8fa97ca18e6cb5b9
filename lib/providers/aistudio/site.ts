import { accountPath, accountPrefix } from '../shared/google-account';
import { titleWithout } from '../shared/title';
import type { Site } from '../types';

const PROMPT = /^(?:\/u\/\d+)?\/prompts\/(?!new_)([\w-]+)\/?$/;
const APP = /^(?:\/u\/\d+)?\/apps\/([\w-]+)\/?$/;
const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

function threadAt(path: string): string | null {
  const app = APP.exec(path)?.[1];
  return PROMPT.exec(path)?.[1] ?? (app && UUID.test(app) ? app : null);
}

/** An app made in Build has a UUID; a saved prompt has a Drive file's id. */
export const aistudio: Site = {
  id: 'aistudio',
  name: 'AI Studio',
  mark: { text: 'AS', color: '#3c4a8f' },
  kind: 'hosted',
  hosts: ['aistudio.google.com'],
  locate: (url) => ({ threadId: threadAt(url.pathname) }),
  threadPath: (threadId, page) =>
    accountPath(page, `/${UUID.test(threadId) ? 'apps' : 'prompts'}/${encodeURIComponent(threadId)}`),
  account: accountPrefix,
  title: titleWithout('(?:Google )?AI Studio'),
};
