import { describe, it } from 'vitest';
import { PROVIDERS } from '../support/providers';
import { simulate } from '../support/simulate';

for (const { id, adapter, fixtures } of PROVIDERS) {
  describe(id, () => {
    for (const scenario of fixtures.scenarios) it(scenario.name, () => simulate(adapter, scenario));
  });
}
