import { expect, test } from 'vitest';
import { privateNames } from '../../modules/page-scripts/private-names';

const OWNER =
  'class Owner { private count = 0; constructor(private host: Host) {} add() { this.count += this.host.step; } }';

test('private members and parameter properties may be shortened', () => {
  expect(privateNames([OWNER])).toEqual(['count', 'host']);
});

test.each([
  'location.host',
  'const { host } = location',
  'const { host: name } = location',
  'send({ host })',
  'send({ host: 1 })',
  'send({ host() {} })',
  "'host' in value",
  'class Other { host = 1 }',
  'class Other { get host() { return 1 } }',
  'class Other { constructor(readonly host: string) {} }',
  'class Other extends URL { name() { return this.host } }',
])('a name is kept when the bundle also has: %s', (other) => {
  expect(privateNames([OWNER, other])).toEqual(['count']);
});
