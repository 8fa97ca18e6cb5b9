import type { Plugin } from 'rolldown';

const SHIM = '\0lazy-fflate';
const USED_PARTS = '\0fflate-parts';

/** A module that is reached only by `require` runs on first use, and is still tree-shaken. */
const SOURCES: Record<string, string> = {
  [SHIM]: `
    const load = () => require(${JSON.stringify(USED_PARTS)});
    export const gunzipSync = (...values) => load().gunzipSync(...values);
    export function Gunzip(onData) { return new (load().Gunzip)(onData); }
  `,
  [USED_PARTS]: "export { Gunzip, gunzipSync } from 'fflate';",
};

/** fflate builds its tables as it loads, which would cost every page load several milliseconds. */
export const lazyFflate: Plugin = {
  name: 'lazy-fflate',
  resolveId(id, importer) {
    if (id === USED_PARTS) return id;
    return id === 'fflate' && importer !== USED_PARTS ? SHIM : null;
  },
  load: (id) => SOURCES[id] ?? null,
};
