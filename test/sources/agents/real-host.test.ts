/** The real background and the built companion, joined as a browser would join them. */
import { type ChildProcess, spawn } from 'node:child_process';
import { expect, it, onTestFinished, vi } from 'vitest';
import { frame, readMessages } from '../../../companion/host/framing';
import type { PortListener } from '../../../lib/sources/agents/platform';
import { AgentSource } from '../../../lib/sources/agents/source';
import { withBuiltCompanion } from '../../companion/built';
import type { Home } from '../../companion/home';
import { Background } from '../../support/background';
import { FakeCompanion } from './fake-companion';

const newHome = withBuiltCompanion();
const until = (check: () => Promise<void>) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

class RealCompanion extends FakeCompanion {
  host?: ChildProcess;
  listener: PortListener | null = null;
  readonly heard: unknown[] = [];

  constructor(private readonly home: Home) {
    super();
  }

  override connect(listener: PortListener) {
    const host = spawn(this.home.hostLauncher, ['chrome-extension://id/'], { env: { HOME: this.home.path } });
    this.host = host;
    this.listener = listener;
    host.stdin.on('error', () => {});
    void (async () => {
      for await (const message of readMessages(host.stdout)) {
        this.heard.push(message);
        if (this.listener === listener) listener.onMessage(message);
      }
      if (this.listener === listener) listener.onClose('Native host has exited.');
    })();
    return { send: (message) => void host.stdin.write(frame(message)), close: () => void host.stdin.end() };
  }

  /** The worker or the browser has died, so it hears nothing more. */
  dropPort() {
    this.listener = null;
    this.host?.stdin?.end();
  }
}

async function profile(home: Home, settings = {}) {
  const companion = new RealCompanion(home);
  const background = new Background({ sources: (monitor) => [new AgentSource(monitor, companion)] });
  const expectLink = (link) => until(async () => expect((await background.snapshot()).companion?.link).toBe(link));
  onTestFinished(() => background.ask({ type: 'settings.update', patch: { agents: { enabled: false } } }));
  await background.ask({ type: 'settings.update', patch: { ...settings, agents: { enabled: true } } });
  await expectLink('connected');
  return {
    companion,
    background,
    expectLink,
    expectStates: (states) => until(async () => expect(await background.states()).toEqual(states)),
    alerts: () => background.titles.map((title) => /^(Needs you|\w+)/.exec(title)?.[0]),
  };
}

it('loses and doubles nothing in either of two profiles, whichever part dies', async () => {
  const home = newHome();
  home.connect();
  home.report('old', 'send');
  home.report('old', 'complete');
  const [troubled, steady] = await Promise.all([profile(home), profile(home)]);
  const expectBoth = (state) => Promise.all([troubled, steady].map((each) => each.expectStates({ s: state })));
  expect(home.turnwatch(['doctor']).stdout).toContain('2 browser profiles are connected');

  const { directions } = await steady.background.ask({ type: 'agents.directions', provider: 'builder', thread: 'old' });
  expect(directions).toEqual({ folder: home.path, command: null, live: false });

  steady.companion.check();
  await until(async () => expect(steady.companion.heard).toContainEqual({ type: 'pong', request: expect.any(Number) }));

  home.report('s', 'send');
  await expectBoth('running');
  troubled.companion.host?.kill('SIGKILL');
  home.report('s', 'ask', ['--reason', 'question']);
  await expectBoth('waiting_for_user: question');

  troubled.companion.dropPort();
  troubled.background.restartWorker();
  await troubled.expectLink('connected');

  troubled.companion.dropPort();
  home.report('s', 'answer');
  home.report('s', 'complete');
  troubled.background.restartBrowser();
  await expectBoth('completed');
  expect([troubled.alerts(), steady.alerts()]).toEqual(Array(2).fill(['Needs you', 'Finished']));
});

it('sends no name and keeps no title with titles off, gives the folder only when asked, and ends at disconnect', async () => {
  const home = newHome('private-name');
  home.connect();
  home.report('s', 'progress', ['--title', 'private-title']);
  const { companion, background, expectStates, expectLink } = await profile(home, { titles: false });
  home.report('s', 'send', ['--title', 'private-title']);
  await expectStates({ s: 'running' });
  expect(JSON.stringify(companion.heard)).not.toContain('private-');
  expect(JSON.stringify(home.contents())).not.toContain('private-title');
  const { directions } = await background.ask({ type: 'agents.directions', provider: 'builder', thread: 's' });
  expect(directions).toMatchObject({ folder: home.path, command: null });

  companion.connect = (listener) => {
    setImmediate(() => listener.onClose('Specified native messaging host not found.'));
    return { send() {}, close() {} };
  };
  home.turnwatch(['disconnect']);
  await expectLink('not_registered');
});
