import browser from 'webextension-polyfill';
import type { HostPermissions } from '../platform';

/** The browser refuses for one that the manifest requires, so each is given back by itself. */
async function remove(granted: browser.Permissions.Permissions): Promise<void> {
  await browser.permissions.remove(granted).catch(() => {});
}

export const permissions: HostPermissions = {
  isGranted: (origins) => browser.permissions.contains({ origins }).catch(() => false),
  release: (pattern) => remove({ origins: [pattern] }),
  async releaseAll() {
    const { host_permissions: builtIn = [], optional_permissions: optional = [] } = browser.runtime.getManifest();
    const { origins = [], data_collection } = await browser.permissions.getAll();
    await Promise.all([
      ...origins.filter((origin) => !builtIn.includes(origin)).map((origin) => remove({ origins: [origin] })),
      ...optional.map((name) => remove({ permissions: [name as browser.Manifest.OptionalPermission] })),
      data_collection && remove({ data_collection }),
    ]);
  },
};
