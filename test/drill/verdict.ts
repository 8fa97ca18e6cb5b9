/** Runs a whole drill as one test, and prints its figures for `docs/any-site.md`. */
import { expect } from 'vitest';
import { PROVIDERS } from '../support/providers';
import type { Scenario } from '../support/scenario';
import { CIRCUMSTANCES } from './circumstances';
import { type DrillResult, drill } from './drill';

export const DRILL_TIMEOUT_MS = 5 * 60_000;

function figures(results: DrillResult[]): string {
  const rows = Object.entries(CIRCUMSTANCES).map(([circumstance, text]) => {
    const ends = results.flatMap(({ ends }) => ends.filter((end) => end.circumstance === circumstance));
    return `| ${text} | ${ends.filter(({ raised }) => raised).length} of ${ends.length} |`;
  });
  const misses = results.flatMap(({ name, ends }) =>
    ends.filter(({ raised }) => !raised).map((end) => `${end.circumstance}: ${name}`),
  );
  return [
    `${results.length} stories, of which ${results.filter(({ earlyQuiet }) => earlyQuiet > 0).length} went quiet while still running`,
    ...rows,
    ...(process.env.DRILL_MISSES ? misses.sort() : []),
  ].join('\n');
}

/** `disputed` names the stories in which a protocol rightly finishes a turn that the site's adapter does not. */
export async function expectDrillToPass(
  stories: (Scenario & { provider: string })[],
  disputed: string[] = [],
): Promise<void> {
  const results: DrillResult[] = [];
  for (const story of stories) {
    const { adapter } = PROVIDERS.find(({ id }) => id === story.provider);
    results.push(await drill(adapter, { ...story, name: `${story.provider}: ${story.name}` }));
  }
  console.log(figures(results));

  const traces = (isAtFault) => results.filter(isAtFault).map(({ name, trace }) => [name, ...trace].join('\n  '));
  expect(
    traces(({ name, falseFinished }) => falseFinished > 0 && !disputed.includes(name)),
    'false Finished',
  ).toEqual([]);
  expect(
    traces(({ leaks }) => leaks),
    'text in a signal or a report',
  ).toEqual([]);
  const promised = results.flatMap(({ ends }) => ends.filter(({ circumstance }) => circumstance === 'own_reply'));
  const missed = traces(({ ends }) => ends.some((end) => promised.includes(end) && !end.raised));
  expect(promised.filter(({ raised }) => raised).length / promised.length, missed.join('\n')).toBeGreaterThanOrEqual(
    0.95,
  );
}
