/** The commands that each terminal gets. `test/agents/companion/terminals.spec.ts` runs the real tmux and kitty. */
import { once } from 'node:events';
import { describe, expect, it, onTestFinished } from 'vitest';
import { focusTerminal, returnCommand } from '../../companion/terminals/focus';
import { thereAt } from '../../companion/terminals/front';
import { Home } from './home';

const FOLDER = '/work/$(x) "y"';
const terminal = (env) => ({ tty: '/dev/ttys004', pid: null, env });
const inTmux = (pane = '%4') => terminal({ TMUX: '/tmp/a,b/default,812,0', TMUX_PANE: pane, KITTY_WINDOW_ID: '9' });

function programs(answer: (line: string) => string | null = () => '') {
  const calls: string[][] = [];
  const run = async (program, args) => {
    calls.push([program, ...args]);
    return answer([program, ...args].join(' '));
  };
  return { calls, run };
}

const tmuxWith = (...clients: string[]) =>
  programs((line) =>
    line.includes('list-clients') ? clients.join('\n') : line.includes('display-message') ? '$1\n' : '',
  );

describe('going to a pane', () => {
  it("prefers a tmux client that is in the pane's session to one used later", async () => {
    const { calls, run } = tmuxWith('0|/dev/pts/1|$0|%0|200|0|attached', '0|/dev/pts/2|$1|%3|100|0|attached');
    expect(await focusTerminal(inTmux(), FOLDER, run)).toBe(true);
    expect(calls.at(-1)).toEqual(['tmux', '-S', '/tmp/a,b/default', 'switch-client', '-c', '/dev/pts/2', '-t', '%4']);
  });

  it("raises the editor around a tmux client by the client's folder", async () => {
    const home = new Home('');
    onTestFinished(() => home.remove());
    const client = home.start(process.execPath, ['-e', 'process.stdin.resume()'], { TERM_PROGRAM: 'vscode' });
    await once(client, 'spawn');
    const { calls, run } = tmuxWith(`${client.pid}|/dev/pts/1|$1|%0|200|0|attached`);
    await focusTerminal(inTmux(), FOLDER, run);
    expect(calls.at(-1)).toEqual(['code', home.path]);
  });

  it('gives the command that attaches when tmux has no client, and none when the pane is gone', async () => {
    const { run } = tmuxWith();
    expect(await focusTerminal(inTmux(), FOLDER, run)).toBe(false);
    expect(await returnCommand(inTmux(), run)).toEqual([
      'tmux',
      '-S',
      '/tmp/a,b/default',
      'attach-session',
      '-t',
      '%4',
    ]);
    expect(await returnCommand(inTmux(), programs(() => null).run)).toBeNull();
  });

  it.each([
    [
      { TERM_PROGRAM: 'WezTerm', WEZTERM_PANE: '7' },
      ['wezterm', 'cli', '--no-auto-start', 'activate-pane', '--pane-id', '7'],
    ],
    [
      { KITTY_WINDOW_ID: '3', KITTY_LISTEN_ON: 'unix:/k' },
      ['kitten', '@', '--to', 'unix:/k', 'focus-window', '--match', 'id:3'],
    ],
    [{ TERM_PROGRAM: 'vscode', TMUX: '/s,1,0', TMUX_PANE: '%1' }, ['code', FOLDER]],
    [{ TERM_PROGRAM: 'vscode', CURSOR_TRACE_ID: '0f3a' }, ['cursor', FOLDER]],
    [{ TERM_PROGRAM: 'iTerm.app' }, ['osascript', '-e', expect.stringContaining('iterm2'), '/dev/ttys004']],
    [
      { TERM_PROGRAM: 'Apple_Terminal' },
      ['osascript', '-e', expect.stringContaining('com.apple.Terminal'), '/dev/ttys004'],
    ],
  ])('in %j runs its command, and fails if that does', async (env, command) => {
    const { calls, run } = programs(() => 'found');
    expect(await focusTerminal(terminal(env), FOLDER, run)).toBe(true);
    expect(calls[0]).toEqual(command);
    expect(await focusTerminal(terminal(env), FOLDER, programs(() => null).run)).toBe(false);
  });

  it.each([
    {},
    { KITTY_WINDOW_ID: '3' },
    { KITTY_WINDOW_ID: '3 or id:4', KITTY_LISTEN_ON: 'unix:/k' },
    { KITTY_WINDOW_ID: '3', KITTY_LISTEN_ON: 'unix:/k', TERM_PROGRAM: 'ghostty' },
    { TMUX: '/s,1,0', TMUX_PANE: '%1; kill-server' },
  ])('in %j runs nothing', async (env) => {
    const { calls, run } = programs();
    expect(await focusTerminal(terminal(env), FOLDER, run)).toBe(false);
    expect(calls).toEqual([]);
  });
});

describe('a tmux pane is in front', () => {
  const secondsAgo = (seconds) => Math.floor(Date.now() / 1000) - seconds;

  it('when a focused client shows it, and tmux is asked once for all its panes', async () => {
    const at = secondsAgo(90);
    const { calls, run } = tmuxWith(
      `0|/dev/pts/1|$1|%4|${at}|1|attached,focused`,
      `0|/dev/pts/2|$2|%5|${at}|1|attached`,
    );
    expect(await thereAt([inTmux('%4'), inTmux('%5'), inTmux('%6')], run)).toEqual([at * 1000, null, null]);
    expect(calls).toHaveLength(1);
  });

  it('only just after input, when tmux does not know the focus', async () => {
    const now = secondsAgo(0);
    const { run } = tmuxWith(`0|/dev/pts/1|$1|%4|${now}|0|focused`, `0|/dev/pts/2|$2|%5|${secondsAgo(90)}|0|focused`);
    expect(await thereAt([inTmux('%4'), inTmux('%5')], run)).toEqual([now * 1000, null]);
  });
});
