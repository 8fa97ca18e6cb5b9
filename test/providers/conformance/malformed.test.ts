/** The page is safe from a reader that throws, but its turn is lost. So a reader must not throw at all, bar a limit. */
import { afterEach, expect, it, vi } from 'vitest';
import { parseSignal } from '../../../lib/messages/signal-schema';
import { PageConnection } from '../../../lib/page/connection';
import { LimitError } from '../../../lib/wire/limits';
import { PROVIDERS } from '../../support/providers';
import type { Body } from '../../support/scenario';
import { seededRandom } from '../../support/splits';
import { signalsOf, withBodies } from './traffic';

const ROUNDS = 12;
const ODD_VALUES = ['null', 'true', '-1', '1e99', '""', '"constructor"', '[]', '[null]', '{}'];
/** A string, a number, a word or an innermost bracket, where a JSON value stands. */
const JSON_VALUE = /(?<=[:,[])(?:"(?:[^"\\]|\\.)*"(?!:)|-?\d+|true|false|null|\[[^[\]]*\]|\{[^{}]*\})/g;

function mutator(random: () => number): (body: Body) => Body {
  const below = (limit: number) => Math.floor(random() * limit);

  function damage(bytes: Buffer): Buffer {
    const at = below(bytes.length);
    const [before, after] = [bytes.subarray(0, at), bytes.subarray(at)];
    const ways = [
      [before],
      [before, after.subarray(below(20))],
      [before, bytes.subarray(below(at))],
      [before, Buffer.of(below(256)), after.subarray(1)],
    ];
    return Buffer.concat(ways[below(ways.length)]);
  }

  return (body) => {
    if (random() < 0.4) return body;
    if (typeof body !== 'string') return damage(Buffer.from(body));
    // Broken syntax is turned away at the door. Well-formed values of the wrong type get further.
    if (random() < 0.25) return damage(Buffer.from(body)).toString();
    return body.replace(JSON_VALUE, (value) => (random() < 0.15 ? ODD_VALUES[below(ODD_VALUES.length)] : value));
  };
}

function recordFaults(): unknown[] {
  const faults = [];
  const { guard } = PageConnection.prototype;
  vi.spyOn(PageConnection.prototype, 'guard').mockImplementation(function (read) {
    return guard.call(this, () => {
      try {
        return read();
      } catch (error) {
        if (!(error instanceof LimitError)) faults.push(error);
        throw error;
      }
    });
  });
  return faults;
}

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

it.each(PROVIDERS)('$id reads mutated traffic with no fault and no invalid signal', async ({ adapter, fixtures }) => {
  const faults = recordFaults();
  for (const [index, scenario] of fixtures.scenarios.entries()) {
    const mutate = mutator(seededRandom(index));
    for (let round = 1; round <= ROUNDS; round++) {
      const signals = await signalsOf(adapter, withBodies(scenario, mutate));
      const invalid = JSON.parse(JSON.stringify(signals)).filter((signal) => !parseSignal(signal));
      expect([...faults, ...invalid], `"${scenario.name}", round ${round}`).toEqual([]);
    }
  }
});
