import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { DEFAULT_SETTINGS } from '../../lib/settings/settings';

const UNITS = { s: 1000, min: 60_000, h: 3_600_000 };

function defaults(value, path = []) {
  const members = value && typeof value === 'object' ? Object.entries(value) : [];
  if (members.length > 0) return members.flatMap(([key, member]) => defaults(member, [...path, key]));
  return [[path.join('.'), typeof value === 'string' ? value || 'empty' : JSON.stringify(value)]];
}

it('documents every setting with its default', () => {
  const [, reference] = readFileSync('docs/using.md', 'utf8').split('## Settings reference');
  const documented = [...reference.matchAll(/^\| `([\w.]+)` +\| `?(.+?)`? +\|/gm)].map(([, name, value]) => [
    name,
    value.replace(/^(\d+) (s|min|h)$/, (_, amount, unit) => String(amount * UNITS[unit])),
  ]);
  expect(Object.fromEntries(documented)).toEqual(Object.fromEntries(defaults(DEFAULT_SETTINGS)));
});
