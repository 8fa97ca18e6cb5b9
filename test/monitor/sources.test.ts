import { describe, expect, it, vi } from 'vitest';
import { NO_ORIGIN } from '../../lib/monitor/record';
import { answer, ask, BEGUN, broke, complete, DONE, HOUR, MINUTE, progress, SECOND, send } from '../model/story';
import { about, Background, view, withFakeClock } from '../support/background';

withFakeClock();

const SITE = 'http://127.0.0.1:4096';
const ONE = { ids: ['one'] };

async function withAgent() {
  const app = new Background();
  await app.ask({ type: 'site.add', origin: SITE, provider: 'opencode' });
  let sequence = 0;
  const agentSays = (...evidence) => {
    vi.advanceTimersByTime(10);
    const entries = about('ses', ...evidence).map((signal) => ({ signal, isOpen: true }));
    const scope = { provider: 'opencode', origin: NO_ORIGIN, incognito: false };
    return app.monitor.step(() =>
      app.monitor.ingest.apply({ scope, reporter: 'agent 1', sequence: ++sequence, entries }),
    );
  };
  return { app, agentSays, openTab: () => app.open(1, 'ses', { origin: SITE }) };
}

describe('a thread with no tab', () => {
  it('has no url, and still runs after a restart of the browser', async () => {
    const { app, agentSays } = await withAgent();
    await agentSays(BEGUN);
    app.restartBrowser(MINUTE);
    expect(await app.rows()).toMatchObject([{ threadId: 'ses', state: 'running', url: null, tabIds: [] }]);
  });
});

describe('a session that a tab and an agent both report', () => {
  it.each(['agent', 'tab'])('is one row with one alert an event, when the %s speaks first', async (first) => {
    const { app, agentSays, openTab } = await withAgent();
    if (first === 'agent') await agentSays(BEGUN);
    const tab = await openTab();
    const speakers = first === 'agent' ? [agentSays, tab.say] : [tab.say, agentSays];
    for (const evidence of [BEGUN, ask({ id: 'x' }), answer({ id: 'x' }), complete(ONE)]) {
      for (const say of speakers) await say(evidence);
    }
    expect(await app.rows()).toMatchObject([{ state: 'completed', url: `${SITE}/chat/ses`, tabIds: [1] }]);
    expect(app.titles).toEqual(['Needs you: permission · OpenCode', 'Finished · OpenCode']);
  });

  it('is not announced again when a tab opens on it, and keeps its history', async () => {
    const { app, agentSays, openTab } = await withAgent();
    await agentSays(send('zero'), complete());
    await agentSays(DONE);
    await (await openTab()).say(progress(ONE), complete(ONE));
    expect([await app.states(), app.titles.length]).toEqual([{ ses: 'completed' }, 2]);
    expect((await app.ask({ type: 'history' })).turns).toHaveLength(2);
  });

  it('goes on running when its tab closes', async () => {
    const { app, agentSays, openTab } = await withAgent();
    const tab = await openTab();
    await tab.say(BEGUN);
    await agentSays(progress(ONE));
    await tab.close();
    expect(await app.states()).toEqual({ ses: 'running' });
  });

  it('does not take the end of an earlier turn that only the agent knew', async () => {
    const { app, agentSays, openTab } = await withAgent();
    await agentSays(send('zero'), complete());
    await app.ask({ type: 'thread.markAllSeen' });
    await (await openTab()).say(BEGUN);
    await agentSays(progress(ONE));
    expect([await app.states(), app.titles.length]).toEqual([{ ses: 'running' }, 1]);
  });
});

describe('a chat that no adapter reads', () => {
  const GUESSED = { source: 'heuristic', ids: [] };

  it('is a thread of its own in each tab, until the site names it', async () => {
    const app = new Background();
    const [first, second] = [await app.open(1, '@home'), await app.open(2, '@home')];
    await first.say(BEGUN);
    await second.say(DONE);
    await first.send([{ kind: 'rename', thread: '@home', to: 'named' }, view('named')]);
    expect(await app.rows()).toMatchObject([
      { state: 'completed', tabIds: [2] },
      { state: 'running', threadId: 'named', tabIds: [1] },
    ]);
  });

  it('goes quiet with a sound, and lets its tab sleep', async () => {
    const app = new Background();
    const tab = await app.open(1, 'a');
    await tab.say(send('', GUESSED), progress(GUESSED));
    const { stayAwake } = await tab.say({ kind: 'quiet', ...GUESSED });
    expect([app.titles, app.browser.sounds, stayAwake]).toEqual([
      [expect.stringMatching(/^Went quiet/)],
      ['went_quiet'],
      false,
    ]);
  });

  it('that cannot be followed says so at once to a user who is there, once a site a day', async () => {
    const app = new Background();
    const tab = await app.open(1, 'a');
    await app.bringForward(1);
    const unfollowed = async () => {
      await tab.say(send('', GUESSED));
      await app.wait(10 * SECOND);
      await tab.say(broke('unsupported', GUESSED));
      await tab.input();
      return [app.newAlerts().length, app.browser.showing.size];
    };
    expect(await unfollowed()).toEqual([1, 1]);
    app.restartWorker();
    expect(await unfollowed()).toEqual([0, 0]);
    await app.sleep(24 * HOUR);
    expect(await unfollowed()).toEqual([1, 1]);
  });
});

describe('what a page describes', () => {
  async function described(...descriptions) {
    const app = new Background();
    const tab = await app.open(1, 'other');
    await tab.send(about('a', BEGUN, ask({ id: 'x' })));
    await tab.send(descriptions.map((each) => ({ kind: 'describe', thread: 'a', ...each })));
    return { app, tab };
  }
  const TEXT = { title: 'Late', project: 'repo', askingTool: { askId: 'x', name: 'bash' } };

  it('shows on the row, and a late title amends the notification', async () => {
    const { app, tab } = await described(TEXT);
    expect(await app.rows()).toMatchObject([{ title: 'Late', project: 'repo', askingTool: 'bash' }]);
    expect([app.titles.length, [...app.browser.showing.values()][0].body]).toEqual([1, 'Late']);
    await tab.send(about('a', ask({ id: 'y' })));
    expect(await app.rows()).toMatchObject([{ askingTool: null }]);
  });

  it('is not kept for a temporary chat', async () => {
    const { app } = await described(TEXT, { temporary: true }, TEXT);
    expect(JSON.stringify(await app.browser.store.readAll())).not.toMatch(/Late|repo|bash/);
  });

  it('keeps the address at which it was shown over one that is worked out', async () => {
    const { app } = await described({ path: '/project/1?chat=a', atAddress: true }, { path: '/chat/a' });
    expect((await app.rows())[0].url).toBe('https://claude.ai/project/1?chat=a');
  });
});
