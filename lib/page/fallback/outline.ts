/** Reduces addresses and events to the plain words that an API is written in. Anything else may be an id or text. */
import { MAX_OUTLINE_KEYS, MAX_SHAPE_LENGTH } from '../../messages/limits';
import { isObject } from '../../providers/shared/json';
import { routeOf } from '../addresses';

/** A version, or up to four short words in camel, Pascal, snake, kebab or dotted case. */
const API_WORD = /^(?:v\d{1,2}(?:alpha|beta)?\d?|[A-Za-z][a-z]{0,13}(?:(?:[A-Z]|[_.:-][A-Za-z])[a-z]{1,13}){0,3})$/;
const CONTENT_TYPE = /^(?:application|text|multipart)\/[a-z.+-]{1,30}$/;
const MAX_KEY_DEPTH = 3;

function masked(word: string): string {
  return word === '' || API_WORD.test(word) ? word : '*';
}

/** The parts of a page's address that may be a chat's name or its prompt, and so are masked even if they are plain words. */
export function namesIn(page: URL): string[] {
  const segments = routeOf(page).split(/[/#!]/).filter(Boolean);
  return [...segments.slice(1).slice(-1), ...page.searchParams.values()].filter(Boolean);
}

export function outlinePath({ pathname }: URL, names: string[]): string {
  const path = pathname.split('/').map((segment) => (names.includes(segment) ? '*' : masked(segment)));
  return path.join('/').slice(0, MAX_SHAPE_LENGTH);
}

export function outlineKeys(keys: Set<string>, names: string[]): string[] {
  const withoutNames = (path: string): string => path.replace(/[^.]+/g, (key) => (names.includes(key) ? '*' : key));
  return [...new Set([...keys].map(withoutNames))];
}

/** A subdomain may name an account. */
export function outlineHost({ host, hostname }: URL): string {
  if (/^[\d.]+$/.test(hostname)) return host;
  const labels = host.split('.');
  return [...labels.slice(0, -2).map(masked), ...labels.slice(-2)].join('.').slice(0, MAX_SHAPE_LENGTH) || '*';
}

export function outlineType(contentType: string | undefined): string | undefined {
  return contentType && CONTENT_TYPE.test(contentType) ? contentType : undefined;
}

/** Adds the paths of a JSON value's keys, such as `choices.delta.content`. A list stands for its first member. */
export function addKeys(keys: Set<string>, value: unknown, parents: string[] = []): void {
  const object = Array.isArray(value) ? value[0] : value;
  if (!isObject(object) || parents.length === MAX_KEY_DEPTH) return;
  for (const key of Object.keys(object).slice(0, MAX_OUTLINE_KEYS)) {
    if (keys.size >= MAX_OUTLINE_KEYS) return;
    const path = [...parents, masked(key) || '*'];
    keys.add(path.join('.').slice(0, MAX_SHAPE_LENGTH));
    addKeys(keys, object[key], path);
  }
}
