import { autoplay } from './autoplay';
import type { StandInTurn } from './turn';

export interface ChatOptions {
  language: 'en' | 'ko' | 'zh' | 'fr';
  /** Every class, role and data attribute that the real site has gets another name. */
  renamedSelectors: boolean;
  /** Turns travel on paths that the real site does not have. */
  unrecognisedWire: boolean;
}

const DEFAULTS: ChatOptions = { language: 'en', renamedSelectors: false, unrecognisedWire: false };

/** What a test, the demo or a benchmark can do with any stand-in chat site. */
export abstract class StandInChat<Turn extends StandInTurn = StandInTurn> {
  protected options = DEFAULTS;
  private readonly drivers: ((turn: Turn) => void)[] = [];

  /** Holds for the pages loaded from now on. What is left out returns to its default. */
  configure(options: Partial<ChatOptions> = {}) {
    this.options = { ...DEFAULTS, ...options };
  }

  /** Claims the next turn, so call it before the page sends. A turn that nobody claimed answers by itself. */
  nextTurn(): Promise<Turn> {
    return new Promise((resolve) => this.drivers.push(resolve));
  }

  protected begin(turn: Turn) {
    const driver = this.drivers.shift() ?? autoplay;
    void driver(turn);
  }
}
