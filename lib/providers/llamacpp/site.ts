import { titleWithout } from '../shared/title';
import type { Site } from '../types';

const CHAT_HASH = /^#\/chat\/([\w-]+)/;

export const llamacpp: Site = {
  id: 'llamacpp',
  name: 'llama.cpp',
  mark: { text: 'Ll', color: '#9a4a12' },
  kind: 'self_hosted',
  hosts: [],
  signs: [{ storageKeyPrefix: 'LlamaUi.' }, { storageKeyPrefix: 'LlamaCppWebui.' }],
  locate: (url) => ({ threadId: CHAT_HASH.exec(url.hash)?.[1] ?? null }),
  threadPath: (threadId, page) => `${page.pathname}#/chat/${threadId}`,
  title: titleWithout('llama-ui|llama\\.cpp'),
};
