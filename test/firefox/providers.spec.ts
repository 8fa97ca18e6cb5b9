import { Player, play, SELF_HOSTED_ORIGIN, waitingTime } from '../browser/support/player';
import { PROVIDERS } from '../support/providers';
import type { Scenario } from '../support/scenario';
import { expect, test } from './fixtures';
import { PORTS } from './launch';

const ends = ({ steps }: Scenario) => steps.some((step) => 'expect' in step && step.expect.alerts.includes('Finished'));

function shortStory(provider: string): Scenario {
  const { scenarios } = PROVIDERS.find(({ id }) => id === provider).fixtures;
  return scenarios.filter(ends).sort((a, b) => waitingTime(a) - waitingTime(b))[0];
}

function onPort(scenario: Scenario, port: number): Scenario {
  return JSON.parse(JSON.stringify(scenario).replaceAll(SELF_HOSTED_ORIGIN, `${SELF_HOSTED_ORIGIN}:${port}`));
}

for (const { id } of PROVIDERS) {
  test(`a turn on ${id} finishes`, async ({ stage }) => {
    await play(stage, shortStory(id), id);
  });
}

test('sites on two ports of a host are watched as their own products, and a third port is not', async ({ stage }) => {
  const { turnwatch } = stage;
  const [first, second, third] = PORTS;
  const sites = { llamacpp: first, opencode: second };
  for (const [provider, port] of Object.entries(sites))
    await turnwatch.addSite(`${SELF_HOSTED_ORIGIN}:${port}`, provider);
  for (const [provider, port] of Object.entries(sites)) {
    const player = await play(stage, onPort(shortStory(provider), port));
    expect(await turnwatch.rows()).toMatchObject([{ provider, site: `${SELF_HOSTED_ORIGIN}:${port}` }]);
    await player.close();
    await expect.poll(() => turnwatch.rows()).toEqual([]);
  }

  const { page, steps } = onPort(shortStory('llamacpp'), third);
  const elsewhere = await Player.open(stage, page);
  await elsewhere.run([...steps.filter((step) => !('expect' in step)), { expect: { state: null, alerts: [] } }]);
  expect((await turnwatch.snapshot()).threads).toEqual([]);
});
