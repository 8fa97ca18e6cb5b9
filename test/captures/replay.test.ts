import { expect, it } from 'vitest';
import { PROVIDERS } from '../support/providers';
import { simulate } from '../support/simulate';
import { SPLITS } from '../support/splits';
import { CASES } from './cases';

it('finds recordings', () => expect(CASES).not.toEqual([]));

for (const recording of CASES) {
  const { adapter } = PROVIDERS.find(({ id }) => id === recording.provider);
  for (const [how, split] of Object.entries({ whole: undefined, ...SPLITS })) {
    it(`${recording.name}, ${how}`, () => simulate(adapter, recording, { split }));
  }
}
