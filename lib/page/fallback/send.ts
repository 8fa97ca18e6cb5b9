/** Decides whether a key press or a click in a composer was a send. */
import type { Composer, ComposerState } from './composer';
import type { Flow } from './flow';

/** How long a page may take to empty its composer, unless it waits for the reply. */
const EMPTIED_WITHIN_MS = 5000;
/** A send that nothing follows for this long cannot be followed. */
const FOLLOWED_WITHIN_MS = 10_000;

/** `unsupported`: it was a send, and no traffic followed it. */
export type Verdict = 'undecided' | 'sent' | 'unsupported' | 'no_send';

export interface Circumstances {
  /** The traffic since the gesture, less what would have happened anyway. */
  flows: Flow[];
  /** A reply streams, a protocol was recognised, or a running marker has appeared. */
  showsReply: boolean;
  hasFailed: boolean;
  /** The page shows another address than at the gesture. */
  hasMoved: boolean;
  /** `silent`: the site has an adapter, which may yet speak. `proven`: that adapter has read this page's traffic before. */
  adapter: 'none' | 'silent' | 'proven';
}

export class Send {
  readonly at = Date.now();
  readonly #composer: Composer;
  #state: ComposerState = 'filled';

  constructor(
    composer: Composer,
    readonly by: 'key' | 'click',
  ) {
    this.#composer = composer;
  }

  /** The text has gone from the composer. */
  get isCleared(): boolean {
    if (this.#state === 'filled') this.#state = this.#composer.state();
    return this.#state !== 'filled';
  }

  get isEmptied(): boolean {
    return this.isCleared && this.#state === 'emptied';
  }

  judge({ flows, showsReply, hasFailed, hasMoved, adapter }: Circumstances): Verdict {
    const elapsed = Date.now() - this.at;
    if (!this.isCleared) {
      return elapsed < EMPTIED_WITHIN_MS || flows.some((flow) => this.#mayAwait(flow)) ? 'undecided' : 'no_send';
    }
    if (showsReply) return 'sent';
    const hasWrite = flows.some(({ isWrite }) => isWrite);
    // A saved dialog also loses its field, and a click on another chat also clears the draft and loads something.
    const isPlain = this.#state === 'emptied' && (hasWrite || this.by === 'key' || !hasMoved);
    if (isPlain && adapter === 'none' && (hasWrite || (this.by === 'key' && flows.length > 0))) return 'sent';
    if (elapsed < FOLLOWED_WITHIN_MS) return 'undecided';
    // Where the adapter works, what it passes over is a command or a setting.
    if (isPlain && (adapter !== 'proven' || hasFailed)) return flows.length > 0 ? 'sent' : 'unsupported';
    return flows.some((flow) => flow.isWrite && !flow.isSocket && !flow.closure) ? 'undecided' : 'no_send';
  }

  /** Some pages empty the composer only once the reply has come. */
  #mayAwait({ isSocket, isStream, isWrite, startedAt, activeAt, closure }: Flow): boolean {
    if (isSocket) return false;
    const isRecent = Date.now() - activeAt < EMPTIED_WITHIN_MS;
    const isPrompt = isWrite && startedAt - this.at < EMPTIED_WITHIN_MS;
    return isPrompt ? isRecent || !closure : isRecent && isStream;
  }
}
