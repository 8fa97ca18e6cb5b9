import { quietly } from './patch';
import type { Data, Payload } from './payload';

/** Keeps reports in order although a Blob takes time to read. With nothing to wait for, a step runs at once. */
export class Sequence {
  private last: Promise<void> = Promise.resolve();
  private waiting = 0;

  get idle(): boolean {
    return this.waiting === 0;
  }

  add(payload: Payload, step: (data: Data | null) => void): void {
    if (this.idle && !(payload instanceof Promise)) {
      quietly(() => step(payload));
      return;
    }
    this.waiting++;
    this.last = this.last.then(async () => {
      const data = await payload;
      quietly(() => step(data));
      this.waiting--;
    });
  }
}
