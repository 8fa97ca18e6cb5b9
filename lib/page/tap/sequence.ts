import { safely } from '../safely';
import type { Data, Payload } from './payload';

/** Keeps steps in order although a Blob takes time to read. With nothing to wait for, a step runs at once. */
export class Sequence {
  #last: Promise<void> = Promise.resolve();
  #waiting = 0;

  get idle(): boolean {
    return this.#waiting === 0;
  }

  add(payload: Payload, step: (data: Data | null) => void): void {
    if (this.idle && !(payload instanceof Promise)) {
      safely(() => step(payload));
      return;
    }
    this.#waiting++;
    this.#last = this.#last.then(async () => {
      const data = await payload;
      safely(() => step(data));
      this.#waiting--;
    });
  }
}
