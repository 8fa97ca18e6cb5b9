import { OpenItems } from '../../shared/open-items';
import type { TurnHandle } from '../../types';
import { CONTINUE_ASK } from '../outcomes';
import type { Update } from './update';

/** A status can come just before the elicitation that it stands for, and the two are one ask. */
const ELICITATION_WAIT_MS = 1000;

/** A turn's asks. The timeline reports them twice: as elicitations, and as a status with no ask id. */
export class Asks {
  readonly #open = new OpenItems<string, true>();
  #statusWaits = false;
  #raisedByStatus = false;

  /** Only the status shows an ask. Such an ask has no id, so reporting progress would close it. */
  get unnamed(): boolean {
    return this.#raisedByStatus;
  }

  get any(): boolean {
    return this.#raisedByStatus || this.#open.size > 0;
  }

  answered(turn: TurnHandle, id: string): void {
    this.#open.delete(id);
    turn.answer(id);
  }

  update(turn: TurnHandle, { isSnapshot, asks, chat: { needs, status } }: Update): void {
    if (isSnapshot) this.#open.clear();
    const isNamedOrOver = needs === null || asks.some((ask) => ask.reason);
    if (this.#raisedByStatus && isNamedOrOver) {
      this.#raisedByStatus = false;
      turn.asksListed([...this.#open.keys()]);
    }
    // The chat is blocked while it asks, so running again means that it was answered.
    const continues = this.#statusWaits && needs === null && status === 'running';
    if (continues) for (const id of this.#open.keys()) if (!asks.some((ask) => ask.id === id)) this.answered(turn, id);
    for (const { id, reason } of asks) {
      if (reason) {
        this.#open.set(id, true);
        turn.ask(reason, { id });
      } else if (!isSnapshot) this.answered(turn, id);
    }
    if (needs && !this.#statusWaits && this.#open.size === 0) {
      this.#raisedByStatus = true;
      turn.ask(needs, { holdMs: ELICITATION_WAIT_MS });
    }
    if (needs !== undefined) this.#statusWaits = needs !== null;
  }

  /** After a snapshot, which omits what was answered while no stream was open. */
  list(turn: TurnHandle, isCutShort: boolean): void {
    if (!this.#raisedByStatus) turn.asksListed([...this.#open.keys(), ...(isCutShort ? [CONTINUE_ASK] : [])]);
  }
}
