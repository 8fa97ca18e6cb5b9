import { defineConfig } from 'wxt';
import { FIREFOX_EXTENSION_ID } from './lib/messages/companion';
import { matchPatterns, SITES } from './lib/providers/registry';
import { PUSH_DATA_TYPES } from './lib/settings/push';
import { OUT_DIR } from './scripts/build-folder';

const PERMISSIONS = ['storage', 'unlimitedStorage', 'notifications', 'alarms', 'idle', 'scripting', 'activeTab'];

const CHROME = {
  // The first to tell that a tab is frozen. docs/releasing.md lists the next newest features in use.
  minimum_chrome_version: '132',
  permissions: [...PERMISSIONS, 'offscreen', 'sidePanel'],
  optional_permissions: ['power', 'nativeMessaging'],
};

const FIREFOX = {
  permissions: PERMISSIONS,
  optional_permissions: ['nativeMessaging'],
  // Firefox's default adds `upgrade-insecure-requests`, which keeps a push from an `http://` server on the local network.
  content_security_policy: { extension_pages: "script-src 'self'; object-src 'self'" },
  browser_specific_settings: {
    gecko: {
      id: FIREFOX_EXTENSION_ID,
      strict_min_version: '140.0',
      data_collection_permissions: { required: ['none'], optional: [...PUSH_DATA_TYPES] },
    },
  },
};

/** All that Mozilla's reviewers need to rebuild the Firefox package, and the guide to doing so. */
const SOURCES = [
  '{companion,components,entrypoints,lib,modules,public}/**',
  '{package,package-lock,tsconfig}.json',
  'wxt.config.ts',
  'scripts/{bootstrap.js,npm.js,build-companion.ts,build-folder.ts}',
  'docs/{releasing,privacy}.md',
];

export default defineConfig({
  manifestVersion: 3,
  imports: false,
  outDir: OUT_DIR,
  vite: () => ({
    oxc: { jsx: { runtime: 'automatic', importSource: 'preact' } },
    build: { modulePreload: { polyfill: false } },
  }),
  zip: { excludeSources: ['**'], includeSources: SOURCES },
  manifest: ({ browser }) => ({
    name: '__MSG_app_name__',
    description: '__MSG_app_description__',
    default_locale: 'en',
    icons: Object.fromEntries([16, 32, 48, 128].map((size) => [size, `icons/${size}.png`])),
    host_permissions: SITES.flatMap(matchPatterns),
    optional_host_permissions: ['http://*/*', 'https://*/*'],
    commands: {
      'next-thread': { suggested_key: { default: 'Alt+Shift+J' }, description: '__MSG_command_next_thread__' },
      _execute_action: {},
    },
    ...(browser === 'firefox' ? FIREFOX : CHROME),
  }),
});
