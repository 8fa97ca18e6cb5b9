import { describe, it } from 'vitest';
import { PROVIDERS } from '../../support/providers';
import type { Scenario } from '../../support/scenario';
import { simulate } from '../../support/simulate';
import { SPLITS } from '../../support/splits';
import { finished } from '../../support/story';
import { inFull, telling } from '../plain-turn';
import { PLAIN_TURNS, withBodies } from './traffic';

function withLineEnds(scenario: Scenario, lineEnd: string): Scenario {
  return withBodies(scenario, (body) => (typeof body === 'string' ? body.replace(/\r?\n/g, lineEnd) : body));
}

describe.each(PROVIDERS)('every scenario of $id holds', ({ adapter, fixtures }) => {
  it.each([
    ['LF', 'in uneven pieces', '\n'],
    ['CRLF', 'byte by byte', '\r\n'],
  ])('with %s, %s', async (_, how, lineEnd) => {
    for (const scenario of fixtures.scenarios) {
      await simulate(adapter, withLineEnds(scenario, lineEnd), { split: SPLITS[how] });
    }
  });
});

it.each(PLAIN_TURNS)('$title finishes with either line end, however it is split', async ({ adapter, turn }) => {
  for (const lineEnd of ['\n', '\r\n']) {
    const scenario = withLineEnds(telling(turn, ...inFull(turn), finished), lineEnd);
    for (const split of [undefined, ...Object.values(SPLITS)]) await simulate(adapter, scenario, { split });
  }
});
