/** The protocol level: the calls of a model that make up one turn, and what they add up to. */
import { listAt } from '../../providers/shared/json';
import type { Outcome, Protocol, ProtocolReader, ProtocolReply } from '../../providers/types';
import { isRetryOf } from './failures';
import type { Flow } from './flow';
import type { Reporter } from './reporter';

interface Call {
  flow: Flow;
  /** `tools`: the turn goes on in another call. */
  end?: { result: Outcome | 'tools'; at: number };
}

/** Of calls that ran side by side, the first of these decides, so that a title's success hides no failure. */
const OUTCOME_ORDER: Outcome['kind'][] = ['stopped', 'failed', 'asking', 'completed'];

/** Each protocol's request has one of these words in a key or a role when it brings tools' results or an approval. */
function mentionsTools({ request }: Flow): boolean {
  return /"[\w-]*(?:tool|function|approval|resume)[\w-]*"/i.test(JSON.stringify(request) ?? '');
}

function hasMessages({ request }: Flow): boolean {
  return ['messages', 'contents'].some((key) => listAt(request, key).length > 0);
}

function endsAsking({ end }: Call): boolean {
  return typeof end?.result === 'object' && end.result.kind === 'asking';
}

export class Calls {
  readonly #reporter: Reporter;
  readonly #onCallEnded: (flow: Flow) => void;
  #calls: Call[] = [];

  constructor(reporter: Reporter, onCallEnded: (flow: Flow) => void) {
    this.#reporter = reporter;
    this.#onCallEnded = onCallEnded;
  }

  get any(): boolean {
    return this.#calls.length > 0;
  }

  clear(): void {
    this.#calls = [];
  }

  has(flow: Flow): boolean {
    return this.#calls.some((call) => call.flow === flow);
  }

  /**
   * A call takes the place of those that it continues or retries. Undefined for one that is made beside a waiting turn,
   * such as for a title. `gestureAt` is the user's last click or key press, which may have answered an ask.
   */
  read(flow: Flow, protocol: Protocol, gestureAt: number): ProtocolReader | undefined {
    const startedAt = flow.isSocket ? Date.now() : flow.startedAt;
    const waiting = this.#calls.filter(
      (call) => call.end && call.end.at <= startedAt && (call.end.result === 'tools' || endsAsking(call)),
    );
    const goesOn = (call: Call): boolean => (endsAsking(call) ? gestureAt > (call.end?.at ?? 0) : !hasMessages(flow));
    if (waiting.length > 0 && !mentionsTools(flow) && !waiting.some(goesOn)) return undefined;
    if (waiting.some(endsAsking)) this.#reporter.explicit((turn) => turn.answer());
    const isRetried = (call: Call): boolean =>
      !call.end && call.flow.closure !== undefined && isRetryOf(flow, call.flow);
    const call = { flow };
    this.#calls = [...this.#calls.filter((earlier) => !waiting.includes(earlier) && !isRetried(earlier)), call];
    this.#reporter.explicit((turn) => turn.busy());
    return protocol.read(this.#replyOf(call), flow.request);
  }

  /** The flows of the calls that have no result, whether open or cut off. */
  unfinished(): Flow[] {
    return this.#calls.filter(({ end }) => !end).map(({ flow }) => flow);
  }

  /**
   * Every call has completed, and `other`, a stream in no known format, took longer than any. That stream is then the
   * reply, and the calls made its title or suggestions. A socket or a subscription may merely echo the calls, so it counts
   * only if it was over before them.
   */
  wereMadeBeside(other: Flow): boolean {
    if (other.sniffer.hasProtocol) return false;
    const isRequest = other.isWrite && !other.isSocket;
    return this.#calls.every(({ flow, end }) => {
      if (typeof end?.result !== 'object' || end.result.kind !== 'completed') return false;
      return other.streamedMs > end.at - flow.startedAt && (isRequest || other.activeAt <= flow.startedAt);
    });
  }

  /** For when every call has its result. Undefined while the turn waits for tools. */
  outcome(): Outcome | undefined {
    const results = this.#calls.map(({ end }) => end?.result);
    const outcomes = results.filter((result) => typeof result === 'object');
    const [first] = outcomes.sort((a, b) => OUTCOME_ORDER.indexOf(a.kind) - OUTCOME_ORDER.indexOf(b.kind));
    return first?.kind === 'completed' && results.includes('tools') ? undefined : first;
  }

  #replyOf(call: Call): ProtocolReply {
    const end = (result: Outcome | 'tools'): void => {
      if (call.end) return;
      call.end = { result, at: Date.now() };
      call.flow.endCall();
      this.#onCallEnded(call.flow);
    };
    return {
      identify: (threadId) => this.#reporter.identify(threadId),
      progress: (activity) => {
        if (!call.end) this.#reporter.explicit((turn) => turn.progress(activity));
      },
      end,
      callsTools: () => end('tools'),
    };
  }
}
