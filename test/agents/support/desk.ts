/** One agent set up in a throwaway home, with its model, a project folder and a tmux server. */
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { processTable } from '../../../companion/watch/process-table';
import type { Home } from '../../companion/home';
import { installFromNpm } from '../../real/support/install';
import { SECRET } from '../../support/scenario';
import type { ToolCall } from './dialects';
import { ScriptedModel } from './model';
import type { Program } from './program';
import { AgentSession } from './session';
import { Tmux } from './tmux';

export const PROJECT = 'my project';

/** Marks every process that an agent starts, also one that leaves its pane, such as a daemon. */
const OWNER = 'TURNWATCH_TEST_HOME';

export class Desk {
  readonly tmux: Tmux;
  readonly #env: Record<string, string>;
  #gates = 0;

  /** Call it before `connect`, which adds to the agent's settings. */
  static async prepare(program: Program, home: Home): Promise<Desk> {
    return new Desk(program, home, await new ScriptedModel().start());
  }

  private constructor(
    readonly program: Program,
    readonly home: Home,
    readonly model: ScriptedModel,
  ) {
    home.write(`${PROJECT}/wait.sh`, 'until [ -e "$1" ]; do sleep 0.1; done\n');
    mkdirSync(home.at('tmp'), { mode: 0o700 });
    this.#env = {
      ...program.configure(home, home.at(PROJECT), model.origin),
      [OWNER]: home.path,
      TMPDIR: home.at('tmp'),
      XDG_RUNTIME_DIR: home.at('tmp'),
      SHELL: '/bin/bash',
      HTTP_PROXY: model.origin,
      HTTPS_PROXY: model.origin,
      NO_PROXY: '127.0.0.1,localhost',
    };
    this.tmux = new Tmux(home);
  }

  /** `outsideTmux` hides the pane from the agent, and so from Turnwatch, as in any other terminal. */
  open(args: string[] = [], { outsideTmux = false } = {}): AgentSession {
    const command = [...this.program.command(installFromNpm(this.program.package)), ...args];
    const env = { ...this.#env, ...(outsideTmux && { TMUX: '', TMUX_PANE: '' }) };
    return new AgentSession(this.tmux.open(this.home.at(PROJECT), env, command), this.program, this.model);
  }

  /** A command that needs permission, and then runs until it is released. */
  slowCommand(): { tool: ToolCall; release(): void } {
    const gate = `gate${++this.#gates}`;
    return {
      tool: this.program.tools.shell(`sh wait.sh ${gate} ${SECRET}`),
      release: () => void this.home.write(`${PROJECT}/${gate}`, ''),
    };
  }

  /** All that Turnwatch has written of the agents' events. */
  eventFiles(): string {
    const names = readdirSync(this.home.dataFolder, { recursive: true, encoding: 'utf8' });
    const files = names.filter((name) => name.endsWith('.jsonl'));
    return files.map((name) => readFileSync(`${this.home.dataFolder}/${name}`, 'utf8')).join('');
  }

  /** The processes that this desk's agents have started. */
  processes(): number[] {
    const pids = processTable.all().map(({ pid }) => pid);
    return pids.filter((pid) => processTable.environment(pid)[OWNER] === this.home.path);
  }

  async close(): Promise<void> {
    const screens = this.tmux.panes.map((pane) => pane.screen()).join('\n');
    const { status, expectedStatus } = test.info();
    if (status !== expectedStatus) console.log(screens.replace(/\s+\n/g, '\n'));
    this.tmux.run('kill-server');
    this.model.close();
    const killAll = () => this.processes().map((pid) => this.home.run('kill', ['-KILL', String(pid)]));
    await expect.poll(killAll).toEqual([]);
  }
}
