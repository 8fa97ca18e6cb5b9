/** Going to a pane, and knowing whether it is in front, in the real tmux and kitty. */
import { expect, test } from '@playwright/test';
import { type CompanionStage, desktopVariables, withCompanion } from '../../companion/browser';
import type { Home } from '../../companion/home';
import { StandInAgent } from '../../companion/stand-in-agent';
import { Desktop } from '../../desktop/desktop';

const FOCUS_IN = '\x1b[I';
const FOCUS_OUT = '\x1b[O';

async function withTmux(home: Home, use: (tmux: (...args: string[]) => string, socket: string) => Promise<void>) {
  const socket = home.at('tmux');
  const tmux = (...args: string[]) => home.run('tmux', ['-S', socket, '-f', '/dev/null', ...args]).stdout.trim();
  tmux('new-session', '-d', '-s', 'other', 'cat');
  tmux('new-session', '-d', '-s', 'work #(x)', 'cat', ';', 'split-window', 'cat', ';', 'new-window', 'cat');
  await use(tmux, socket).finally(() => tmux('kill-server'));
}

async function finishTurn({ turnwatch }: CompanionStage, agent: StandInAgent) {
  agent.send();
  await turnwatch.expectRow({ threadId: agent.id, state: 'running' });
  agent.finish();
  return turnwatch.expectRow({ threadId: agent.id, state: 'completed' });
}

test('tmux: a click lands on the pane, and a pane in front is seen by a key', () =>
  withCompanion({}, (stage) =>
    withTmux(stage.home, async (tmux, socket) => {
      const { turnwatch, home } = stage;
      const client = (format: string) => expect.poll(() => tmux('list-clients', '-F', format));
      tmux('set', '-g', 'focus-events', 'on');
      const agent = new StandInAgent(home, 'Fix the build', 'shop', { TMUX: `${socket},1,0`, TMUX_PANE: '%1' });
      const { key } = await finishTurn(stage, agent);
      const asked = await turnwatch.request({ type: 'agents.directions', provider: 'claude-code', thread: agent.id });
      expect(asked.directions?.command).toBe(`tmux -S ${socket} attach-session -t %1`);

      const keyboard = home.start('script', ['-qc', `tmux -S ${socket} attach -t other`, '/dev/null'], {
        TERM: 'xterm',
      }).stdin;
      await client('#{pane_id}').toBe('%0');
      await turnwatch.expectAlerts(['Finished']);
      await turnwatch.clickNotification((await turnwatch.notifications())[0]);
      await client('#{pane_id}').toBe('%1');
      await turnwatch.expectRow({ key, attention: 'none' });

      keyboard?.write(FOCUS_OUT);
      await client('#{client_flags}').not.toContain('focused');
      await finishTurn(stage, agent);
      await turnwatch.expectAlerts(['Finished', 'Finished']);

      await expect(async () => {
        keyboard?.write(`${FOCUS_IN}x`);
        await turnwatch.expectRow({ key, attention: 'none' }, { timeout: 1000 });
      }).toPass({ timeout: 20_000 });
      expect(await turnwatch.notifications()).toEqual([]);
    }),
  ));

test('kitty: a click raises its window, also around tmux, and bringing it forward is seeing it', async () => {
  const desktop = new Desktop();
  await desktop.start();
  const stages = withCompanion({}, (stage) =>
    withTmux(stage.home, async (tmux, socket) => {
      const { turnwatch, home } = stage;
      const address = `unix:${home.at('kitty')}`;
      const remote = (...args: string[]) => home.run('kitty', ['@', '--to', address, ...args]).stdout.trim();
      const options = ['-o', 'allow_remote_control=socket-only', '--listen-on', address];
      home.start('kitty', [...options, 'cat'], desktopVariables());
      const inFront = () =>
        expect.poll(
          () =>
            home
              .run('xdotool', ['getactivewindow', 'getwindowname'], { env: { ...home.env, ...desktopVariables() } })
              .stdout.trim(),
          { timeout: 30_000 },
        );
      await inFront().toBe('cat');
      const elsewhere = remote('launch', '--type', 'os-window', '--title', 'elsewhere', 'cat');
      await inFront().toBe('elsewhere');

      const agent = new StandInAgent(home, 'Fix the build', 'shop', { KITTY_LISTEN_ON: address, KITTY_WINDOW_ID: '1' });
      const { key } = await finishTurn(stage, agent);
      await turnwatch.request({ type: 'thread.open', key });
      await inFront().toBe('cat');

      remote('focus-window', '--match', `id:${elsewhere}`);
      await inFront().toBe('elsewhere');
      await finishTurn(stage, agent);
      await turnwatch.expectAlerts(['Finished', 'Finished']);
      // A change of focus is dated by the look before it, which must come after the end.
      await expect(async () => {
        remote('focus-window', '--match', `id:${elsewhere}`);
        await inFront().toBe('elsewhere');
        remote('focus-window', '--match', 'id:1');
        await turnwatch.expectRow({ key, attention: 'none' }, { timeout: 7000 });
      }).toPass({ timeout: 40_000 });

      remote('launch', '--type', 'os-window', '--title', 'tmux', 'tmux', '-S', socket, 'attach', '-t', 'other');
      await inFront().toBe('tmux');
      remote('focus-window', '--match', `id:${elsewhere}`);
      await inFront().toBe('elsewhere');
      const inner = new StandInAgent(home, 'Write the docs', 'shop', { TMUX: `${socket},1,0`, TMUX_PANE: '%2' });
      await turnwatch.request({ type: 'thread.open', key: (await finishTurn(stage, inner)).key });
      await inFront().toBe('tmux');
      expect(tmux('list-clients', '-F', '#{pane_id}')).toBe('%2');
    }),
  );
  await stages.finally(() => desktop.stop());
});
