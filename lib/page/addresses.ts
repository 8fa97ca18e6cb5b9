/** Finds a thread's id in an address, and makes a link that keeps nothing else of its query. */
import { ADDRESS_ID_PREFIX } from '../messages/signals';

/** A shorter id could be a page number. */
const MIN_ID_LENGTH = 4;
/** An id this long is also recognised inside a slug, such as `tide-tables-<id>`. */
const MIN_EMBEDDED_ID_LENGTH = 8;

function partHolds(part: string, id: string): boolean {
  const encoded = part.includes(id) ? id : encodeURIComponent(id);
  const at = part.indexOf(encoded);
  if (at < 0 || id.length < MIN_ID_LENGTH) return false;
  if (part === encoded) return true;
  const neighbours = part.charAt(at - 1) + part.charAt(at + encoded.length);
  return id.length >= MIN_EMBEDDED_ID_LENGTH && !/[a-z\d]/i.test(neighbours);
}

/** A value that is itself an address, as in `?next=/chat/<id>`, points elsewhere and may hold secrets. */
function paramsHolding(params: URLSearchParams, id: string): [string, string][] {
  return [...params].filter(([, value]) => !/[/?]/.test(value) && partHolds(value, id));
}

function splitHash({ hash }: URL): { route: string; params: URLSearchParams } {
  const [route = '', query] = hash.slice(1).split('?');
  const isQuery = query === undefined && route.includes('=');
  return { route: isQuery ? '' : route, params: new URLSearchParams(isQuery ? route : query) };
}

function pathHolds(path: string, id: string): boolean {
  return path.split('/').some((segment) => partHolds(segment, id));
}

/** The part of the hash that names the thread, or an empty string. */
function hashHolding(url: URL, id: string): string {
  const { route, params } = splitHash(url);
  const query = String(new URLSearchParams(paramsHolding(params, id)));
  if (query) return route || url.hash.includes('?') ? `#${route}?${query}` : `#${query}`;
  return pathHolds(route, id) ? `#${route}` : '';
}

export function holdsId(url: URL, id: string): boolean {
  if (!url.href.includes(id) && !url.href.includes(encodeURIComponent(id))) return false;
  return pathHolds(url.pathname, id) || paramsHolding(url.searchParams, id).length > 0 || hashHolding(url, id) !== '';
}

/** `usualPath` is the site's own link to the thread, whose other parameters (an account) are known to be harmless. */
export function linkTo(url: URL, id: string, usualPath: string): string {
  const usual = [...new URL(usualPath, url).searchParams].filter(([, value]) => !value.includes(id));
  const query = String(new URLSearchParams([...paramsHolding(url.searchParams, id), ...usual]));
  return url.pathname + (query && `?${query}`) + hashHolding(url, id);
}

/** The address with no query, and with its hash only if that is a route. */
export function routeOf(url: URL): string {
  const { route } = splitHash(url);
  return /^!?\//.test(route) ? `${url.pathname}#${route}` : url.pathname;
}

/** Names a generic site's thread by its address. It is an FNV-1a hash, as the query may hold secrets. */
export function addressId(url: URL): string {
  let hash = 0x811c9dc5;
  for (const char of routeOf(url) + url.search + splitHash(url).params) {
    hash = Math.imul(hash ^ char.charCodeAt(0), 0x01000193);
  }
  return ADDRESS_ID_PREFIX + (hash >>> 0).toString(36);
}
