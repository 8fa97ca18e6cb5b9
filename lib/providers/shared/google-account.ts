/** With several accounts signed in, Google's sites pick one by `/u/<n>` before the path, or by `?authuser=<n>`. */

function accountInPath(url: URL): string | undefined {
  return /^\/u\/(\d+)(?:\/|$)/.exec(url.pathname)?.[1];
}

/** The parameter may also be an email address, which must not be stored. */
function accountInQuery(url: URL): string | undefined {
  return /^\d+$/.exec(url.searchParams.get('authuser') ?? '')?.[0];
}

export function accountPrefix(url: URL): string | null {
  const account = accountInPath(url) ?? accountInQuery(url);
  return account ? `u/${account}` : null;
}

/** `path` under the page's account, written the way the page writes it. */
export function accountPath(page: URL, path: string): string {
  const [inPath, inQuery] = [accountInPath(page), accountInQuery(page)];
  if (inPath) return `/u/${inPath}${path}`;
  return inQuery ? `${path}?authuser=${inQuery}` : path;
}
