/** Total accessors for parsed traffic: a value of the wrong shape reads as absent, and nothing throws. */

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value at a path of keys and indexes. */
export function dig(value: unknown, ...path: (string | number)[]): unknown {
  let found = value;
  for (const step of path) {
    if (typeof found !== 'object' || found === null) return undefined;
    found = (found as JsonObject)[step];
  }
  return found;
}

export function textAt(value: unknown, ...path: (string | number)[]): string | undefined {
  const found = dig(value, ...path);
  return typeof found === 'string' ? found : undefined;
}

export function numberAt(value: unknown, ...path: (string | number)[]): number | undefined {
  const found = dig(value, ...path);
  return typeof found === 'number' && Number.isFinite(found) ? found : undefined;
}

export function listAt(value: unknown, ...path: (string | number)[]): unknown[] {
  const found = dig(value, ...path);
  return Array.isArray(found) ? found : [];
}

/** An ISO date, or a number of Unix seconds, as epoch ms. */
export function timeAt(value: unknown, ...path: (string | number)[]): number | undefined {
  const found = dig(value, ...path);
  const time = typeof found === 'number' ? found * 1000 : typeof found === 'string' ? Date.parse(found) : Number.NaN;
  return Number.isFinite(time) ? Math.round(time) : undefined;
}

/** Looks a site's word up in a table of ours, so that a word such as `constructor` finds nothing. */
export function lookUp<Value>(table: Readonly<Record<string, Value>>, word: unknown): Value | undefined {
  const isKey = typeof word === 'string' || typeof word === 'number';
  return isKey && Object.hasOwn(table, word) ? table[word] : undefined;
}
