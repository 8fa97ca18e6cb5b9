import { dig, listAt, numberAt, textAt } from '../shared/json';
import type { TurnHandle } from '../types';

/** The model writes nothing while one of its tools waits. */
const MODEL_OUTPUT = new Set(['on_message_delta', 'on_reasoning_delta']);

/** The tools of one stream that wait for the user to sign in to their service. Other tools work on meanwhile. */
export class SignIns {
  /** The ask's id, by step. */
  readonly #open = new Map<string, string>();
  readonly #turn: TurnHandle;

  constructor(turn: TurnHandle) {
    this.#turn = turn;
  }

  /** Returns whether the event is a prompt to sign in. */
  onStep(event: string, data: unknown): boolean {
    const delta = dig(data, 'delta');
    const stepId = textAt(data, 'id') ?? '';
    if (dig(delta, 'auth')) {
      this.#ask(stepId, dig(delta, 'tool_calls', 0, 'name'), numberAt(delta, 'expires_at'));
      return true;
    }
    if (MODEL_OUTPUT.has(event)) for (const open of this.#open.keys()) this.#close(open);
    else if (event === 'on_run_step_delta') this.#close(stepId);
    return false;
  }

  onSync(frame: unknown): void {
    for (const prompt of listAt(frame, 'resumeState', 'pendingOAuthPrompts')) {
      this.#ask(textAt(prompt, 'stepId') ?? '', dig(prompt, 'toolName'), numberAt(prompt, 'expiresAt'));
    }
  }

  #ask(stepId: string, tool: unknown, expiresAt: number | undefined): void {
    // A step may prompt again, with a new deadline. Its id may hold a server's name, spaces included.
    const id = `${stepId.replace(/\W/g, '')}-${expiresAt}`;
    if (this.#open.get(stepId) !== id) this.#close(stepId);
    this.#open.set(stepId, id);
    this.#turn.ask('sign_in', { id, tool, expiresAt });
  }

  #close(stepId: string): void {
    this.#turn.answer(this.#open.get(stepId));
    this.#open.delete(stepId);
  }
}
