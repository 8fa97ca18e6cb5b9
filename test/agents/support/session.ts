/** What a user does at one agent's terminal. */
import { expect } from '@playwright/test';
import { SECRET } from '../../support/scenario';
import type { ModelCall, ScriptedModel } from './model';
import type { Program } from './program';
import type { Pane } from './tmux';

const START_TIMEOUT_MS = 120_000;
const DOUBLE_PRESS_MS = 300;

export class AgentSession {
  #hasPrompted = false;

  constructor(
    readonly pane: Pane,
    private readonly program: Program,
    private readonly model: ScriptedModel,
  ) {}

  async ready(): Promise<this> {
    await this.pane.expectScreen(this.program.screens.ready, START_TIMEOUT_MS);
    return this;
  }

  /** Returns once the model has been called. A first prompt may become the title, so only later ones hold a secret. */
  async send(job: string): Promise<void> {
    await this.pane.type(this.#hasPrompted ? `do ${job} ${SECRET}` : `do ${job}`);
    this.#hasPrompted = true;
    await this.pane.pressUntil('Enter', () => this.model.wasCalled(job));
  }

  async prompt(job = this.model.newJob()): Promise<ModelCall> {
    await this.send(job);
    return this.model.called(job);
  }

  /** Enter takes the first choice, and Escape refuses. */
  async answer(key: 'Enter' | 'Escape', dialog = this.program.screens.permission): Promise<void> {
    await this.pane.expectScreen(dialog);
    await this.pane.pressUntil(key, () => !dialog.test(this.pane.screen()));
  }

  interrupt(call: ModelCall): Promise<void> {
    const everyMs = this.program.needsDoubleEscape ? DOUBLE_PRESS_MS : undefined;
    return this.pane.pressUntil('Escape', () => call.isClosed, everyMs);
  }

  async command(text: string, isDone: () => boolean): Promise<void> {
    await this.pane.type(text);
    await this.pane.pressUntil('Enter', isDone);
  }

  async clear(): Promise<void> {
    await this.command(this.program.commands.clear, () => !this.pane.screen().includes('Done with'));
    this.#hasPrompted = false;
    await this.ready();
  }

  quit(): Promise<void> {
    return this.command(this.program.commands.quit, () => this.hasExited());
  }

  closePane(): void {
    this.pane.close();
  }

  hasExited(): boolean {
    return this.pane.show('#{pane_dead}') === '1';
  }

  /** Kills the agent and its launcher, which share the pane's process group. */
  async kill(): Promise<void> {
    process.kill(-Number(this.pane.show('#{pane_pid}')), 'SIGKILL');
    await expect.poll(() => this.hasExited()).toBe(true);
  }
}
