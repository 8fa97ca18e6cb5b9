import { describe, expect, it } from 'vitest';
import type { Adapter } from '../../../lib/providers/types';
import { PROVIDERS } from '../../support/providers';
import { type Scenario, SECRET } from '../../support/scenario';
import { simulate } from '../../support/simulate';
import { answered, post } from '../../support/story';
import { inFull, telling } from '../plain-turn';
import { PLAIN_TURNS, withBodies } from './traffic';

/** The places outside the tab that hold the secret once the scenario has played. */
async function leaksIn(adapter: Adapter, scenario: Scenario): Promise<string[]> {
  const { signals, background } = await simulate(adapter, scenario);
  const { store, created: notifications } = background.browser;
  const stored = await store.readAll();
  const reports = [];
  for (const { key } of stored.threads) reports.push((await background.ask({ type: 'thread.report', key })).report);
  expect(reports).not.toContain(undefined);
  const places = { signals, stored: [stored, await store.open()], notifications, reports };
  return Object.keys(places).filter((place) => JSON.stringify(places[place]).includes(SECRET));
}

it.each(PROVIDERS)('no scenario of $id lets a prompt, an answer or a token out', async ({ adapter, fixtures }) => {
  const plain = fixtures.plainTurns.map((turn) =>
    telling(turn, ...inFull(turn, [...turn.unknownEvents, ...turn.events]), ...turn.replay),
  );
  // Only a turn that breaks off reports the shapes of what it did not recognise.
  const broken = fixtures.plainTurns.map((turn) =>
    telling(turn, ...inFull({ ...turn, trailing: [] }, turn.unknownEvents)),
  );
  for (const scenario of [...fixtures.scenarios, ...plain, ...broken]) {
    expect(await leaksIn(adapter, scenario), scenario.name).toEqual([]);
  }
});

describe('the search for leaks can fail', () => {
  it.each(PLAIN_TURNS)('$title holds the secret in what the site sends', ({ turn }) => {
    let received = '';
    withBodies(telling(turn, ...inFull(turn)), (body, isSent) => {
      if (!isSent) received += Buffer.from(body).toString();
      return body;
    });
    expect(received).toContain(SECRET);
  });

  it('finds an adapter that takes a prompt for a title', async () => {
    const { site } = PROVIDERS[0].adapter;
    const read = (exchange) => {
      const turn = exchange.turn('chat-1');
      turn.describe({ title: exchange.body.json() });
      turn.send();
      turn.complete();
      return undefined;
    };
    const leaky: Adapter = { site, traffic: () => ({ routes: [{ path: /^\/send$/, read }] }) };
    const steps = [answered(post('/send', SECRET), {})];
    const leaks = await leaksIn(leaky, { name: 'a leak', page: `https://${site.hosts[0]}/`, steps });
    expect(leaks).toEqual(['signals', 'stored', 'notifications']);
  });
});
