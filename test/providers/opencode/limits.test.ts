import { describe, expect, it } from 'vitest';
import adapter from '../../../lib/providers/opencode/adapter';
import { MAX_LIVE_TURNS } from '../../../lib/providers/shared/bounded';
import type { Step } from '../../support/scenario';
import { simulate } from '../../support/simulate';
import { seconds } from '../../support/story';
import * as v2 from './v2/wire';
import * as v1 from './wire';

const { events, ROOT, story } = v1;
const ids = (count: number) => Array.from({ length: count }, (_, index) => `ses_${index}`);

const VERSIONS = [
  {
    version: 1,
    connect: () => v1.connect(),
    start: (id: string) => v1.session(id).start(),
    work: (id: string) => v1.session(id).delta(),
    finish: (id: string) => v1.session(id).finish(),
    list: (sessions: object[]) => v1.get('/session', sessions),
  },
  {
    version: 2,
    connect: () => v2.connect(),
    start: (id: string) => v2.session(id).start(),
    work: (id: string) => v2.session(id).text(),
    finish: (id: string) => v2.session(id).succeeded(),
    list: (sessions: object[]) => v2.get('session', sessions),
  },
];

describe.each(VERSIONS)('OpenCode $version', ({ connect, start, work, finish, list }) => {
  const play = (...steps: Step[]) => simulate(adapter, story('limits', connect(), ...steps, seconds(4)));

  it('ends all of 300 turns that end together', async () => {
    const { rows } = await play(events(...ids(300).map(start)), events(...ids(300).map(finish)));
    expect(rows.map(({ state }) => state)).toEqual(Array(300).fill('completed'));
  }, 60_000);

  it('makes no row of a sub-agent in a list of 3,000 sessions', async () => {
    const sessions = [{ id: 'ses_child', parentID: ROOT }, ...ids(3000).map((id) => ({ id }))];
    const { rows, alerts } = await play(
      events(start(ROOT)),
      list(sessions),
      events(work('ses_child'), finish('ses_child')),
    );
    expect(rows).toEqual([expect.objectContaining({ threadId: ROOT, state: 'running' })]);
    expect(alerts).toEqual([]);
  });

  it('makes no row of a sub-agent that says much before its record comes', async () => {
    const much = Array.from({ length: 500 }, () => work('ses_child'));
    const { rows } = await play(events(start(ROOT), ...much), list([{ id: 'ses_child', parentID: ROOT }]));
    expect(rows.map(({ threadId }) => threadId)).toEqual([ROOT]);
  });

  it('says so when more turns run than it can follow', async () => {
    const { signals } = await play(events(...ids(MAX_LIVE_TURNS + 1).map(start)));
    expect(signals).toContainEqual(expect.objectContaining({ kind: 'break', cause: 'over_limit', thread: 'ses_0' }));
  }, 60_000);
});
