const INPUT_EVENTS = ['keydown', 'pointerdown', 'pointermove', 'wheel'];
const REPORT_EVERY_MS = 1000;

/** When the user last did anything in this tab. It is reported only while the background waits for it. */
export class InputWatcher {
  #inputAt: number | null = null;
  #reportedInputAt: number | null = null;
  #isWanted = false;
  #isThrottled = false;
  readonly #report: () => void;

  constructor(report: () => void, signal: AbortSignal) {
    this.#report = report;
    for (const type of INPUT_EVENTS) {
      addEventListener(type, (event) => this.#note(event), { capture: true, passive: true, signal });
    }
  }

  /** For a message that is about to leave. */
  take(): number | null {
    this.#reportedInputAt = this.#inputAt;
    return this.#inputAt;
  }

  setWanted(isWanted: boolean): void {
    this.#isWanted = isWanted;
    this.#reportIfDue();
  }

  #note(event: Event): void {
    // A page that scrolls under a resting pointer can make the browser report a move.
    const isStill =
      event.type === 'pointermove' && !(event as PointerEvent).movementX && !(event as PointerEvent).movementY;
    if (!event.isTrusted || isStill) return;
    this.#inputAt = Date.now();
    this.#reportIfDue();
  }

  #reportIfDue(): void {
    if (!this.#isWanted || this.#isThrottled || this.#inputAt === this.#reportedInputAt) return;
    this.#isThrottled = true;
    setTimeout(() => {
      this.#isThrottled = false;
      this.#reportIfDue();
    }, REPORT_EVERY_MS);
    this.#report();
  }
}
