const INPUT_EVENTS = ['keydown', 'pointerdown', 'pointermove', 'wheel'];
const REPORT_EVERY_MS = 1000;

/** When the user last did anything in this tab. It is reported only while the background waits for it. */
export class InputWatcher {
  private inputAt: number | null = null;
  private toldAt: number | null = null;
  private isWanted = false;
  private isResting = false;

  constructor(
    private readonly report: () => void,
    signal: AbortSignal,
  ) {
    for (const type of INPUT_EVENTS) {
      addEventListener(type, (event) => this.note(event), { capture: true, passive: true, signal });
    }
  }

  /** For a message that is about to leave. */
  take(): number | null {
    this.toldAt = this.inputAt;
    return this.inputAt;
  }

  want(isWanted: boolean): void {
    this.isWanted = isWanted;
    this.reportIfDue();
  }

  private note(event: Event): void {
    // A page that scrolls under a resting pointer can make the browser report a move.
    const isStill =
      event.type === 'pointermove' && !(event as PointerEvent).movementX && !(event as PointerEvent).movementY;
    if (!event.isTrusted || isStill) return;
    this.inputAt = Date.now();
    this.reportIfDue();
  }

  private reportIfDue(): void {
    if (!this.isWanted || this.isResting || this.inputAt === this.toldAt) return;
    this.isResting = true;
    setTimeout(() => {
      this.isResting = false;
      this.reportIfDue();
    }, REPORT_EVERY_MS);
    this.report();
  }
}
