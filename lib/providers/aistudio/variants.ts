import { dig, listAt, textAt } from '../shared/json';
import { asking } from '../shared/outcome';
import type { TurnHandle } from '../types';

const PICK = 'variant';

/** Build may make two variants, each a run on a hidden app of its own, and wait for the user to pick one. */
export class Variants {
  #threadId: string | null = null;
  #runs: (string | undefined)[] = [];
  readonly #built = new Set<string>();

  /** The variants are listed while they are being built, too. */
  listed(threadId: string | null, pending: unknown): void {
    this.#threadId = threadId;
    this.#runs = dig(pending, 0) === 1 ? listAt(pending, 1).map((variant) => textAt(variant, 1)) : [];
    for (const runId of this.#built) if (!this.#runs.includes(runId)) this.#built.delete(runId);
  }

  /** The app that this run makes a variant of. */
  threadOf(runId: string): string | null {
    return this.#runs.includes(runId) ? this.#threadId : null;
  }

  finished(turn: TurnHandle, runId: string): void {
    this.#built.add(runId);
    // The other variant's stream now carries the turn, or will.
    if (this.#built.size < this.#runs.length) turn.release();
    else turn.end(asking('question', PICK));
  }

  picked(turn: TurnHandle): void {
    turn.answer(PICK);
    turn.complete();
  }
}
