import { afterEach, describe, expect, it, vi } from 'vitest';
import { PROVIDERS } from '../../support/providers';
import { type Body, type Ending, SECRET } from '../../support/scenario';
import { bytesOf, simulate } from '../../support/simulate';
import { finished, minutes, quietly, running, seconds, stillFinished } from '../../support/story';
import { arrive, inFull, telling } from '../plain-turn';
import { PLAIN_TURNS, signalsOf } from './traffic';

const ENDINGS: Ending[] = ['close', 'abort', 'reset'];
const SEPARATORS = new Set(bytesOf('\r\n \x1e'));
const FRAME_HEADER_BYTES = 5;

/** Every start of an event that lacks more than the separator after it. */
function cutsOf(event: Body): Body[] {
  const bytes = bytesOf(event);
  const isText = typeof event === 'string';
  const length = isText ? bytes.findLastIndex((byte) => !SEPARATORS.has(byte)) + 1 : bytes.length;
  return Array.from({ length }, (_, end) => bytes.slice(0, end));
}

/** Gives every JSON object one more field, which looks like an end. Protobuf has its own in `unknownEvents`. */
function withUnknownFields(event: Body): Body {
  if (typeof event === 'string') return event.replaceAll('{"', `{"novel":{"done":true,"text":"${SECRET}"},"`);
  const payload = Buffer.from(event.subarray(FRAME_HEADER_BYTES)).toString();
  if (!payload.startsWith('{"')) return event;
  const frame = Buffer.concat([event.subarray(0, FRAME_HEADER_BYTES), bytesOf(withUnknownFields(payload))]);
  frame.writeUInt32BE(frame.length - FRAME_HEADER_BYTES, 1);
  return frame;
}

afterEach(() => void vi.useRealTimers());

it.each(PROVIDERS)('$id has a plain turn', ({ fixtures }) => expect(fixtures.plainTurns).not.toEqual([]));

describe.each(PLAIN_TURNS)('$title', ({ adapter, turn }) => {
  const { events, unknownEvents, replay } = turn;
  const beforeEnd = events.slice(0, -1);

  it('runs until its last event, and then finishes once', async () => {
    const untilEnd = beforeEnd.flatMap((event) => [...arrive(turn, [event]), running]);
    const end = arrive(turn, events.slice(-1));
    const close = inFull(turn, []);
    const rest = turn.endsOnClose ? [running, ...close, finished] : [finished, ...close];
    await simulate(adapter, telling(turn, running, ...untilEnd, ...end, ...rest, minutes(61), stillFinished));
  });

  it('reports no completion when cut at any byte before its end', async () => {
    const overSocket = 'socket' in turn.opening.at(-1);
    const completes = async (arrived: Body[], ending: Ending) => {
      const signals = await signalsOf(adapter, telling(turn, ...arrive(turn, arrived, ending)));
      return signals.some(({ kind }) => kind === 'complete');
    };
    expect(await completes(events, 'close')).toBe(true);
    for (const [index, event] of events.entries()) {
      for (const cut of cutsOf(event)) {
        const last = overSocket && typeof event === 'string' ? Buffer.from(cut).toString() : cut;
        // A clean close hands the reader what it has buffered, so it is tried at every byte, and the others in turn.
        for (const ending of new Set<Ending>(['close', ENDINGS[cut.length % ENDINGS.length]])) {
          const where = `event ${index + 1}, byte ${cut.length}, ${ending}`;
          if (await completes([...events.slice(0, index), last], ending)) expect.fail(where);
        }
      }
    }
  });

  it.each(ENDINGS)('is neither finished nor left running by a %s just before its end', async (ending) => {
    const { rows, alerts } = await simulate(adapter, telling(turn, ...arrive(turn, beforeEnd, ending), minutes(1)));
    expect(rows).toHaveLength(1);
    expect(['unknown', 'blocked', 'inactive']).toContain(rows[0].state);
    expect(alerts.filter((title) => title.startsWith('Finished'))).toEqual([]);
  });

  it('gives no second alert for a replay, before or after a reload', async () => {
    const replayed = [...replay, minutes(1), stillFinished];
    await simulate(adapter, telling(turn, ...inFull(turn), finished, ...replayed, { reload: true }, ...replayed));
  });

  it('takes unknown events for neither work nor an end', async () => {
    expect(unknownEvents).not.toEqual([]);
    const rowsAfter = async (late: Body[]) => {
      const steps = [...arrive(turn, beforeEnd), seconds(30), ...arrive(turn, late), quietly('running')];
      const { rows } = await simulate(adapter, telling(turn, ...steps));
      return rows.map(({ activityAt }) => activityAt);
    };
    expect(await rowsAfter(unknownEvents)).toEqual(await rowsAfter([]));
  });

  it('finishes among unknown events and fields', async () => {
    const padded = events.flatMap((event) => [...unknownEvents, withUnknownFields(event)]);
    await simulate(adapter, telling(turn, ...inFull(turn, padded), finished));
  });
});
