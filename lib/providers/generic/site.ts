import type { Site } from '../types';

/** Any site that the user adds and no adapter knows. The page runtime names its threads, and its host is its name. */
export const generic: Site = {
  id: 'generic',
  name: 'Other sites',
  mark: { text: '@', color: '#56606e' },
  kind: 'generic',
  hosts: [],
  locate: () => ({ threadId: null }),
  threadPath: () => '/',
  title: (documentTitle) => documentTitle.trim() || null,
};
