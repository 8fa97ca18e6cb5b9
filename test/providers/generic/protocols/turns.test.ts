/** Whole turns in each protocol, on a generic site, through the page runtime and the monitor. */
import { describe, expect, it } from 'vitest';
import adapter from '../../../../lib/providers/generic/adapter';
import { SECRET } from '../../../support/scenario';
import { simulate } from '../../../support/simulate';
import { SPLITS } from '../../../support/splits';
import { WIRES } from './wire';

const SENDS = { userSends: true };
const CLICKS = { userActs: true };
const SETTLES = { wait: 4000 };
const RUNNING = { expect: { state: 'running', alerts: [] } };
const FINISHED = { expect: { state: 'completed', alerts: ['Finished'] } };
const blocked = (reason) => ({ expect: { state: 'blocked', reason, alerts: ['Blocked'] } });

describe.each(Object.entries(WIRES))('%s', (name, wire) => {
  const { contentType, opening, endings, refusal } = wire;
  const text = (events) => events.map(wire.encode).join('');
  const post = (body) => ({ method: 'POST', url: '/any/address', body: JSON.stringify(body) });
  const begins = (body = wire.request) => ({
    http: post(body),
    response: { contentType, body: text(opening) },
    ending: 'hold',
  });
  const ends = (ending) => ({ more: text(endings[ending]), ending: 'close' });
  const play = (steps, options?) =>
    simulate(adapter, { name, page: 'https://chat.example/', steps: [SENDS, ...steps] }, options);

  it.each(Object.entries(SPLITS))('finishes a plain turn, %s', async (_, split) => {
    const { rows, signals } = await play([begins(), RUNNING, ends('stop'), FINISHED], { split });
    expect(rows).toMatchObject([{ confidence: 'explicit', providerName: 'chat.example' }]);
    expect(JSON.stringify(signals)).not.toContain(SECRET);
  });

  it('takes a tool loop for one turn', () =>
    play([begins(), ends('tools'), { wait: 30_000 }, RUNNING, begins(wire.toolResults), ends('stop'), FINISHED]));

  if (endings.approval)
    it('waits for an approval, and runs on after it', () =>
      play([
        begins(),
        ends('approval'),
        { expect: { state: 'waiting_for_user', reason: 'permission', alerts: ['Needs you'] } },
        CLICKS,
        begins(wire.toolResults),
        RUNNING,
        ends('stop'),
        FINISHED,
      ]));

  if (endings.limit)
    it('says that a reply was cut at its limit', async () => {
      expect((await play([begins(), ends('limit'), FINISHED])).rows).toMatchObject([{ detail: 'truncated' }]);
    });

  it('is blocked by an error before the stream', () => {
    const response = { status: refusal.status, contentType: 'application/json', body: JSON.stringify(refusal.body) };
    return play([{ http: post(wire.request), response, ending: 'close' }, SETTLES, blocked(refusal.reason)]);
  });

  it('is blocked by an error inside the stream', () => play([begins(), ends('error'), blocked('provider')]));

  it('takes the user’s abort for a Stop', () =>
    play([
      begins(),
      RUNNING,
      CLICKS,
      { more: '', ending: 'abort' },
      { expect: { state: 'inactive', reason: 'stopped', alerts: [] } },
    ]));

  it('has no result when the stream is cut', () =>
    play([
      begins(),
      { more: '', ending: 'close' },
      { wait: 15_000 },
      { expect: { state: 'unknown', reason: 'no_result', alerts: ['Lost track'] } },
    ]));
});
