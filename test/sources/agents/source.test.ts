import { describe, expect, it } from 'vitest';
import { AgentSource } from '../../../lib/sources/agents/source';
import { Background, START, withFakeClock } from '../../support/background';
import { FakeCompanion } from './fake-companion';

withFakeClock();

const SESSION = { provider: 'acme', thread: 's' };
const signal = (kind, more = {}) => ({ kind, thread: 's', source: 'hook', ids: ['t1'], at: Date.now(), ...more });
const send = () => signal('send', { phase: 'thinking' });
const ask = () => signal('ask', { reason: 'permission', id: 'a1' });
const update = (...signals) => ({ ...SESSION, live: true, signals });

function setUp() {
  const companion = new FakeCompanion();
  const background = new Background({ sources: (monitor) => [new AgentSource(monitor, companion)] });
  const commit = async (updates, front = []) => {
    companion.commit(updates, front);
    await background.settle();
  };
  const change = async (patch) => {
    await background.ask({ type: 'settings.update', patch });
    await background.settle();
  };
  const catchUp = async (...updates) => {
    await background.settle();
    companion.greet();
    await background.settle();
    await commit(updates);
  };
  const link = async () => {
    await background.settle();
    return (await background.snapshot()).companion?.link;
  };
  return {
    companion,
    background,
    commit,
    change,
    catchUp,
    link,
    enable: (enabled = true) => change({ agents: { enabled } }),
  };
}

async function connected(...updates) {
  const stage = setUp();
  await stage.enable();
  await stage.catchUp(...updates);
  return stage;
}

describe('the port', () => {
  it('stays shut, with no alarm or notice, until it is switched on', async () => {
    const { companion, background, link } = setUp();
    companion.check();
    expect(await link()).toBe('off');
    expect([companion.connections, companion.wakePeriod, (await background.snapshot()).notices]).toEqual([0, null, []]);
  });

  it.each([
    ['Specified native messaging host not found.', 'not_registered'],
    ['No such native application turnwatch.companion', 'not_registered'],
    ['Access to the specified native messaging host is forbidden.', 'forbidden'],
    ['Error when communicating with the native messaging host.', 'exited'],
  ])('tells "%s" as %s, and connects once that is mended', async (error, state) => {
    const { companion, background, enable, link, catchUp } = setUp();
    await enable();
    companion.exit(error);
    expect(await link()).toBe(state);
    expect((await background.snapshot()).notices).toEqual([{ kind: 'companion', link: state }]);
    await background.ask({ type: 'agents.check' });
    await catchUp(update(send()));
    expect(await background.snapshot()).toMatchObject({
      notices: [],
      companion: { link: 'connected', agents: [{ id: 'acme', liveSessions: 1 }] },
    });
  });

  it('is closed to a companion of another version, and to one that never catches up', async () => {
    const { companion, background, enable, link } = setUp();
    await enable();
    companion.greet(99);
    expect([await link(), companion.port]).toEqual(['incompatible', null]);
    await background.wait(1000);
    companion.greet();
    await background.wait(60_000);
    expect(await link()).toBe('exited');
  });

  it.each([
    ['answers', { link: 'connected', connections: 1 }],
    ['hangs', { link: 'connecting', connections: 2 }],
  ])('is opened again only if the companion hangs: one that %s', async (behaviour, expected) => {
    const { companion, background, link } = await connected(update(send()));
    companion.check();
    await background.settle();
    if (behaviour === 'answers') companion.say({ type: 'pong', request: companion.last('ping').request });
    await background.wait(9000);
    expect({ link: await link(), connections: companion.connections }).toEqual(expected);
  });

  it('leaves a worker that cannot connect long enough to end', async () => {
    const { companion, background, enable, link, catchUp } = setUp();
    companion.canConnect = false;
    await enable();
    expect(await link()).toBe('needs_restart');
    expect(companion.wakePeriod).toBeGreaterThan(30_000);
    companion.canConnect = true;
    background.restartWorker();
    await catchUp();
    expect(await link()).toBe('connected');
  });

  it.each(['off', 'no_permission'])(
    'closes on %s, and a running turn is then not watched, with no alarm',
    async (state) => {
      const { companion, background, enable, link } = await connected(update(send()));
      companion.isPermitted = state === 'off';
      if (state === 'off') await enable(false);
      companion.check();
      expect([await link(), companion.port]).toEqual([state, null]);
      await background.wait(20 * 60_000);
      expect([await background.states(), background.titles]).toEqual([{ s: 'unknown: detached' }, []]);
    },
  );

  it('says Lost track once when the companion stays dead, and takes it back', async () => {
    const sent = send();
    const { companion, background, catchUp } = await connected(update(sent));
    for (let second = 0; second < 15; second += 1) {
      companion.exit();
      await background.wait(1000);
    }
    expect(background.titles).toEqual([expect.stringMatching(/^Lost track/)]);
    await background.wait(5000);
    await catchUp(update(sent, signal('busy')));
    expect([await background.states(), background.browser.showing.size]).toEqual([{ s: 'running' }, 0]);
  });

  it('is opened afresh when titles are switched off, so that none crosses it', async () => {
    const { companion, change, catchUp } = await connected();
    await change({ titles: false });
    await catchUp();
    expect([companion.connections, companion.last('start').titles]).toEqual([2, false]);
  });
});

describe('a transaction', () => {
  it('announces only what is still true at its end, and is then acknowledged', async () => {
    const { companion, background } = await connected(
      update(send(), ask()),
      update(signal('answer'), signal('complete')),
    );
    expect(background.titles).toEqual([expect.stringMatching(/^Finished/)]);
    expect(companion.last('ack')).toEqual({ type: 'ack', sequence: 1 });
  });

  it('that is cut off changes nothing, and the next port starts from before it', async () => {
    const { companion, background, commit, catchUp } = await connected();
    await background.wait(1000);
    const sent = send();
    await commit([update(sent)]);
    await background.wait(1000);
    const ended = signal('complete');
    companion.say({ type: 'update', ...update(ended) });
    companion.exit();
    await background.wait(1000);
    expect(await background.states()).toEqual({ s: 'running' });
    await catchUp(update(sent, ended));
    expect(companion.last('start')).toMatchObject({ connectedAt: START, since: START + 1000, openSessions: [SESSION] });
    expect(background.titles).toEqual([expect.stringMatching(/^Finished/)]);
  });

  it('that is replayed after a restart announces nothing again', async () => {
    const asked = update(send(), ask());
    const { background, catchUp } = await connected(asked);
    background.restartWorker();
    await catchUp(asked);
    background.restartBrowser();
    await catchUp(asked);
    expect([await background.states(), background.titles.length]).toEqual([{ s: 'waiting_for_user: permission' }, 1]);
  });

  it('is not asked for again once its threads may have been removed', async () => {
    const { companion, background, catchUp } = await connected(update(send(), signal('complete')));
    const day = 24 * 60 * 60_000;
    await background.sleep(8 * day);
    background.restartBrowser();
    await catchUp();
    expect(companion.last('start')).toMatchObject({ connectedAt: START, since: START + 2 * day });
  });

  it('keeps a name that came before the first evidence', async () => {
    const { background } = await connected(update({ kind: 'describe', thread: 's', title: 'Fix the build' }, send()));
    expect(await background.rows()).toMatchObject([{ provider: 'acme', title: 'Fix the build', url: null }]);
  });

  it('lists a stopped session only while its process lives', async () => {
    const { background, commit } = await connected(update(send(), signal('stop')));
    const listed = async (live) => {
      await commit([{ ...update(), live }]);
      return (await background.rows()).length;
    };
    expect([await listed(true), await listed(false), await listed(true)]).toEqual([1, 0, 1]);
  });

  it('of an unknown format gives a notice', async () => {
    const { background } = await connected(
      update(signal('break', { cause: 'unsupported', source: 'record', ids: [] })),
    );
    expect((await background.snapshot()).notices).toEqual([{ kind: 'agent_format', provider: 'acme' }]);
  });
});

describe('a pane in front', () => {
  async function finishedInFront() {
    const stage = await connected(update(send()));
    await stage.background.wait(1000);
    await stage.commit([update(signal('complete'))], [{ ...SESSION, thereAt: START }]);
    return stage;
  }

  it('holds the alert, and input there marks it seen', async () => {
    const { companion, background, commit } = await finishedInFront();
    expect(companion.last('attend').sessions).toEqual([SESSION]);
    await background.wait(2000);
    await commit([], [{ ...SESSION, thereAt: Date.now() }]);
    await background.wait(120_000);
    expect([background.titles, background.badge, companion.last('attend').sessions]).toEqual([[], 0, []]);
  });

  it('notifies after a minute with no input', async () => {
    const { background } = await finishedInFront();
    await background.wait(59_000);
    expect(background.titles).toEqual([]);
    await background.wait(2000);
    expect(background.titles).toHaveLength(1);
  });

  it('does not hold the alert when the screen is locked', async () => {
    const { companion, background, commit } = await connected(update(send()));
    companion.idle = 'locked';
    await commit([update(signal('complete'))], [{ ...SESSION, thereAt: START - 1 }]);
    expect(background.titles).toHaveLength(1);
  });
});

it.each([true, false])(
  'opening marks a row seen, and gives directions unless the pane was reached (%s)',
  async (succeeded) => {
    const { companion, background } = await connected(update(send(), signal('complete')));
    const [{ key }] = await background.rows();
    await background.ask({ type: 'thread.open', key });
    await background.settle();
    const { request, session } = companion.last('focus');
    companion.say({ type: 'focused', request, succeeded });
    await background.settle();
    expect([session, background.badge, companion.directionsShown]).toEqual([SESSION, 0, succeeded ? [] : [SESSION]]);
  },
);
