/** Google's sites put `/u/<n>` before every path when several accounts are signed in. */
export function accountPrefix(url: URL): string | null {
  return /^\/(u\/\d+)(?:\/|$)/.exec(url.pathname)?.[1] ?? null;
}

export function accountPath(page: URL, path: string): string {
  const prefix = accountPrefix(page);
  return prefix ? `/${prefix}${path}` : path;
}
