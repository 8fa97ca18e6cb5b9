/** Every sequence of observations and clock steps: four long here, and six under `npm run test:exhaustive`. */
import { isDeepStrictEqual as same } from 'node:util';
import * as v from 'valibot';
import { expect, it } from 'vitest';
import { EMPTY_LEDGER } from '../../lib/alerts/ledger';
import { plan } from '../../lib/alerts/policy';
import { conclude } from '../../lib/model/conclude';
import { reduce } from '../../lib/model/reduce';
import { EMPTY_THREAD } from '../../lib/model/thread';
import { ThreadSchema } from '../../lib/monitor/storage/schema';
import * as say from './story';

const LENGTH = import.meta.env.MODE === 'exhaustive' ? 6 : 4;

const STEPS = Object.entries({
  send: say.send(),
  busy: say.busy(say.RECORD),
  progress: say.progress(),
  hand_off: say.handOff(),
  ask: say.ask({ id: 'a' }),
  'ask on the page': say.ask(say.PAGE),
  answer: say.answer({ id: 'a' }),
  asks_listed: say.listed([]),
  complete: say.complete(),
  'complete in a record': say.complete(say.RECORD),
  fail: say.fail(),
  'fail, may retry': say.fail({ graceMs: 5000 }),
  stop: say.stop(),
  idle: say.idle(),
  break: say.broke('network'),
  'tab closed': say.broke('tab_closed', say.TAB),
  'unread traffic': say.progress(say.UNREAD),
  quiet: say.quiet(),
  'process exit': say.broke('process_exit', { source: 'process' }),
  marker_on: say.markerOn(),
  marker_off: say.markerOff(),
  'end marker': say.markerOff({ ended: true }),
  'past the grace': 11 * say.SECOND,
  'past the silence': 16 * say.MINUTE,
  'past expiry': 25 * say.HOUR,
});

const LATE_ECHOES = [say.progress(), say.ask(), say.complete(), say.fail(), say.stop(), say.broke('network')];

function advance(before, step) {
  const now = before.now + (typeof step === 'number' ? step : 100);
  const observation =
    typeof step === 'number' ? null : { ...step, at: now, ids: step.kind === 'send' ? [`s${now}`] : [] };
  const thread = observation ? reduce(before.thread, observation) : before.thread;
  const conclusion = conclude(thread, now, say.CLOCKS);
  const situation = { key: 'key', provider: 'site', incognito: false, front: null, settings: say.CLOCKS, now };
  const { ledger } = plan(before.ledger, conclusion, situation);
  const raised = ledger.notice && ledger.notice !== before.ledger.notice ? [ledger.notice.event] : [];
  const isTerminal = step.kind === 'complete' || step.ended === true;
  const endedTurn = isTerminal ? thread.turn?.key : before.endedTurn;
  return { thread, ledger, now, observation, conclusion, situation, endedTurn, alerts: [...before.alerts, ...raised] };
}

const INVARIANTS = Object.entries({
  'no completion without a terminal event of that turn': ({ conclusion, endedTurn }) =>
    conclusion.state !== 'completed' || conclusion.turnId === endedTurn,
  'a duplicate changes nothing': ({ thread, observation }) => !observation || same(reduce(thread, observation), thread),
  'an older turn never touches a newer one': ({ thread, now }) =>
    thread.past.every(
      ({ ids }) =>
        ids.length === 0 || LATE_ECHOES.every((echo) => reduce(thread, { ...echo, ids, at: now }) === thread),
    ),
  'one alert an event': ({ alerts }) => new Set(alerts).size === alerts.length,
  'planning again changes nothing': ({ ledger, conclusion, situation }) =>
    plan(ledger, conclusion, situation).ledger === ledger,
  'storing and loading changes nothing': ({ thread }) =>
    same(v.parse(ThreadSchema, JSON.parse(JSON.stringify(thread))), thread),
  'a state holds until its deadline': ({ thread, conclusion: { deadline, state }, now }) =>
    (deadline === null || deadline > now) && conclude(thread, (deadline ?? 1e15) - 1, say.CLOCKS).state === state,
});

it(`holds the invariants over every sequence up to length ${LENGTH}`, { timeout: 3_600_000 }, () => {
  const states = new Set();
  const explore = (before, path) => {
    for (const [name, step] of STEPS) {
      const after = advance(before, step);
      // After an observation that was ignored come the same sequences as without it.
      if (after.observation && same(after.thread, before.thread)) continue;
      const broken = INVARIANTS.find(([, holds]) => !holds(after));
      if (broken) throw new Error(`"${broken[0]}" fails after: ${[...path, name].join(' → ')}`);
      states.add(after.conclusion.state);
      if (path.length + 1 < LENGTH) explore(after, [...path, name]);
    }
  };
  explore({ thread: EMPTY_THREAD, ledger: EMPTY_LEDGER, now: 0, alerts: [] }, []);
  expect(states.size).toBe(7);
});
