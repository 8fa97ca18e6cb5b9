import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  answer,
  ask,
  broke,
  busy,
  complete,
  fail,
  handOff,
  idle,
  listed,
  MINUTE,
  markerOff,
  markerOn,
  progress,
  RECORD,
  SECOND,
  send,
  stop,
} from '../model/story';
import { about, Background, useFakeClock, withFakeClock } from '../support/background';

withFakeClock();

const THREADS = ['a', 'b', 'c'];
const ask1 = { id: 'ask' };
const EVIDENCE = [
  send(),
  send(),
  progress(),
  progress(),
  busy(RECORD),
  handOff(),
  ask(),
  ask(ask1),
  answer(ask1),
  listed([]),
  complete(),
  complete(),
  complete(RECORD),
  fail(),
  fail({ graceMs: 5000 }),
  stop(),
  idle(),
  broke('network'),
  broke('closed'),
  markerOn(),
  markerOff({ ended: true }),
];

/** An event belongs to the thread's newest turn, or the one before it, or names none. */
const story = fc.array(
  fc.record({
    tab: fc.nat(1),
    thread: fc.constantFrom(...THREADS),
    evidence: fc.constantFrom(...EVIDENCE),
    turnsAgo: fc.constantFrom(0, 0, 1, null),
    pause: fc.constantFrom(10, 10, 10, 11 * SECOND, 3 * MINUTE),
    isChosen: fc.boolean(),
  }),
  { minLength: 10, maxLength: 30 },
);

async function play(events, { only = THREADS, disturb = async (_app, _resend, _repeat) => {} } = {}) {
  useFakeClock();
  const app = new Background();
  const tabs = [await app.open(0, 'a'), await app.open(1, 'b')];
  const turns = { a: 0, b: 0, c: 0 };
  const ends = new Set();
  for (const { tab, thread, evidence, turnsAgo, pause, isChosen } of events) {
    if (evidence.kind === 'send') turns[thread] += 1;
    const ago = evidence.kind === 'send' ? 0 : turnsAgo;
    const ids = ago === null || evidence.source === 'page' ? [] : [`turn${turns[thread] - ago}`];
    const signals = only.includes(thread) ? about(thread, { ...evidence, ids }) : [];
    const batch = tabs[tab].batch(signals);
    await tabs[tab].deliver(batch);
    if (isChosen)
      await disturb(
        app,
        () => tabs[tab].deliver(batch),
        () => tabs[tab].send(signals),
      );
    for (const row of await app.rows()) {
      const turn = `${row.threadId} ${row.turnId}`;
      if (row.threadId === thread && (evidence.kind === 'complete' || evidence.ended)) ends.add(turn);
      if (row.state === 'completed') expect(ends, 'a completion needs a terminal event').toContain(turn);
    }
    await app.wait(pause);
  }
  const isAsked = (id) => only.some((thread) => id.endsWith(` ${thread}`));
  const rows = (await app.rows()).map(({ key, state, reason, attention, since }) => ({
    key,
    state,
    reason,
    attention,
    since,
  }));
  return {
    rows: rows.filter(({ key }) => isAsked(key)).sort((a, b) => a.key.localeCompare(b.key)),
    alerts: app.browser.created,
  };
}

function always(name, check) {
  it(name, () => fc.assert(fc.asyncProperty(story, check), { seed: 20261225, numRuns: 60 }));
}

describe('over random stories across threads, tabs and turns', () => {
  always('a restart of the worker at any point changes nothing', async (events) => {
    expect(await play(events, { disturb: (app) => app.restartWorker() })).toEqual(await play(events));
  });

  always('a batch sent again, or its signals said again, change nothing', async (events) => {
    expect(await play(events, { disturb: (_, resend, repeat) => resend().then(repeat) })).toEqual(await play(events));
  });

  always('threads are independent', async (events) => {
    const [alone, together] = [await play(events, { only: ['a'] }), await play(events)];
    expect(together.rows.filter(({ key }) => key.endsWith(' a'))).toEqual(alone.rows);
    expect(together.alerts.filter(({ id }) => id.endsWith(' a'))).toEqual(alone.alerts);
  });
});
