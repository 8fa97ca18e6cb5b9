/**
 * Follows one send of the user's at the best level that holds for it, until the adapter takes it over. Each event and
 * timer leads to `review`, which looks at all the traffic since the send, reports what is due and sets the next timer.
 */
import { MAX_OUTLINE_ENTRIES } from '../../messages/limits';
import type { EvidenceSignal, Level } from '../../messages/signals';
import { threadOfRequest } from '../../providers/generic/protocols';
import type { Closure, Protocol, ProtocolReader } from '../../providers/types';
import type { PageContext } from '../connection';
import { safely } from '../safely';
import type { ThreadRef } from '../threads';
import { AFTER_CLOSE_MS, place, quietAt } from './activity';
import { Calls } from './calls';
import { failedFlow, failureOf, isRetryOf } from './failures';
import { Flow } from './flow';
import { namesIn } from './outline';
import { Reporter } from './reporter';
import type { Send } from './send';

/** How often the composer is looked at while a send is undecided. */
const POLL_MS = 100;
/** An abort this soon after the user's click or key press is a Stop. */
const STOP_WITHIN_MS = 1500;
/** How long new traffic is still looked at: after the turn went quiet or failed, and while it waits for tools or an answer. */
const REST_MS = { quiet: 5 * 60_000, failed: 5 * 60_000, waiting: 60 * 60_000 };
const RESCHEDULE_MS = 2000;
const MAX_FLOWS = 200;

/** When to review again. Null: only when something happens. */
type NextReview = number | null;

export interface TurnHost {
  page: PageContext;
  url(): URL;
  /** The user's last click or key press, other than typing. */
  gestureAt(): number;
  /** A socket or a stream may be open, on which a reply could come. */
  hasChannel(): boolean;
  /** The adapter has understood live traffic in this page. */
  isAdapterProven(): boolean;
  opened(turn: SentTurn): void;
  ended(turn: SentTurn): void;
}

/** The adapter has read more of a turn than its send. */
export function showsUnderstanding({ kind, source }: EvidenceSignal): boolean {
  if (source === 'record') return kind === 'busy';
  return source === 'wire' && kind !== 'send' && kind !== 'break' && kind !== 'idle' && kind !== 'asks_listed';
}

export class SentTurn {
  readonly reporter: Reporter;
  readonly #host: TurnHost;
  readonly #calls: Calls;
  readonly #sentFrom: { href: string; thread: ThreadRef | null };
  #flows: Flow[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  #scheduledAt = 0;
  #rest: { why: keyof typeof REST_MS; until: number; failed?: Flow } | undefined;
  #isOver = false;
  #hasRunningMarker = false;
  #hasAdapterSend = false;

  constructor(
    readonly send: Send,
    host: TurnHost,
  ) {
    this.#host = host;
    this.reporter = new Reporter(host.page);
    // A flow that has closed is read by a review, which goes on by itself.
    this.#calls = new Calls(this.reporter, (flow) => flow.closure || this.review());
    this.#sentFrom = { href: host.url().href, thread: host.page.threads.atAddress() };
    this.#schedule(Date.now());
  }

  get hasStreamed(): boolean {
    return this.#flows.some(({ isStream }) => isStream);
  }

  get #isOpen(): boolean {
    return this.reporter.thread !== undefined;
  }

  get #isGeneric(): boolean {
    return this.#host.page.site.kind === 'generic';
  }

  /** The traffic that the send set off. */
  get #caused(): Flow[] {
    return this.#flows.filter((flow) => flow.counts || this.#calls.has(flow));
  }

  /** `isTick`: the page made such requests by itself before the send. */
  follow(method: string, url: URL, isTick = false): Flow {
    const flow: Flow = new Flow(method, url, (protocol) => this.#readCall(flow, protocol));
    place(flow, this.#flows, { isTick, isResting: this.#rest !== undefined && this.#rest.why !== 'waiting' });
    const evicted = this.#flows.length < MAX_FLOWS ? undefined : this.#flows.findLast(({ closure }) => closure);
    this.#flows = [...this.#flows.filter((other) => other !== evicted), flow];
    return flow;
  }

  follows(flow: Flow): boolean {
    return this.#flows.includes(flow);
  }

  drop(isDropped: (flow: Flow) => boolean): void {
    this.#flows = this.#flows.filter((flow) => !isDropped(flow));
    this.review();
  }

  received(flow: Flow): void {
    const wasResting = this.#rest !== undefined;
    if (this.#isOver || !flow.counts || !this.#mayGoOnBy(flow)) return;
    if (this.#isOpen && !this.#calls.any && flow.hasNews && this.#readsActivity()) {
      this.#rest = undefined;
      this.reporter.inferred({ kind: 'progress', phase: 'streaming' });
    }
    // An open response needs no timer. A socket's is set from its frames: a hidden tab delays a chain of timers by a minute.
    const isTimerStale = this.#timer === undefined || Date.now() - this.#scheduledAt > RESCHEDULE_MS;
    const needsTimer = (flow.isSocket || flow.isReconnect) && (wasResting || isTimerStale);
    const isUnread = this.#calls.any && this.#calls.wereMadeBeside(flow);
    if (!this.#isOpen || flow.sniffer.isOverLimit || needsTimer || isUnread) this.review();
  }

  closed(flow: Flow, how: Closure): void {
    if (!this.follows(flow)) return;
    if (how === 'aborted' && !this.#rest && this.#isAbortedByUser(flow)) {
      this.end();
      // The address shows only a moment later whether the user stopped the reply or left its chat.
      const report = (): void =>
        this.reporter.inferred(this.#hasLeft() ? { kind: 'break', cause: 'left' } : { kind: 'stop' });
      setTimeout(() => safely(report), POLL_MS);
      return;
    }
    // This withdraws the adapter's break on a stream that it did not understand.
    if (how !== 'failed' && flow.isStream && this.#hasAdapterSend) this.received(flow);
    else if (flow.change > 0 && !flow.isStream) this.received(flow);
    this.review();
  }

  /** A signal from the adapter or the markers. */
  noteSignal(signal: EvidenceSignal): void {
    const { kind, source, thread } = signal;
    if (kind === 'send' && !this.#hasAdapterSend) {
      this.#hasAdapterSend = true;
      this.reporter.adopt(signal);
      this.#host.opened(this);
      return;
    }
    const ours = this.reporter.thread ?? this.#sentFrom.thread?.id ?? thread;
    if (thread !== ours && thread !== this.#host.page.threads.shown) return;
    if (source === 'page') this.#noteMarker(signal);
    else if (kind === 'send') this.end();
    else if (showsUnderstanding(signal)) {
      this.reporter.adopt(signal);
      this.reporter.level('adapter');
      this.end();
    }
  }

  /**
   * The user types or clicks again, so a stream from here on may be that act's. A gesture that only a reply could show
   * to be a send, such as a line break or a saved dialog, was none, unless its own request is still open.
   */
  noteUserMovedOn(): void {
    this.review();
    const isLikelySend = this.send.isEmptied && !this.#host.isAdapterProven();
    const awaitsReply = this.#caused.some((flow) => flow.isWrite && !flow.isSocket && !flow.closure);
    if (!this.#isOpen && !isLikelySend && !(awaitsReply && this.send.isCleared)) this.end();
  }

  /** The user has sent again. A response that is still open for another thread is followed to its end. */
  supersede(next: SentTurn): void {
    if (this.reporter.thread !== next.reporter.thread && !this.#rest && !this.#hasAdapterSend) {
      const hadSocket = this.#caused.some(({ isSocket, isStream }) => isSocket && isStream);
      this.#flows = this.#flows.filter(({ startedAt, isSocket }) => startedAt < next.send.at && !isSocket);
      if (!hadSocket && this.#caused.length > 0) {
        this.review();
        return;
      }
      // A socket's frames do not say whose they are.
      this.reporter.inferred({ kind: 'break', cause: 'left' });
    }
    this.end();
  }

  end(): void {
    this.#isOver = true;
    for (const flow of this.#flows) flow.sniffer.stop();
    this.#flows = [];
    this.#schedule(null);
    this.#host.ended(this);
  }

  review(): void {
    if (!this.#isOver) this.#schedule(this.#isOpen ? this.#reviewTurn() : this.#reviewSend());
  }

  #reviewSend(): NextReview {
    const { page, url, gestureAt, isAdapterProven } = this.#host;
    const flows = this.#caused;
    const hasMoved = url().href !== this.#sentFrom.href;
    const verdict = this.send.judge({
      flows,
      showsReply: this.#hasRunningMarker || this.#calls.any || flows.some((flow) => this.#looksLikeReply(flow)),
      hasFailed: this.#failedFlow() !== undefined,
      hasMoved,
      adapter: this.#isGeneric ? 'none' : isAdapterProven() ? 'proven' : 'silent',
    });
    if (verdict === 'undecided') return Date.now() + POLL_MS;
    if (verdict === 'no_send') return this.#finish();
    const hasLeft = hasMoved && gestureAt() > this.send.at;
    const thread = hasLeft ? (this.#sentFrom.thread ?? page.threads.provisional(() => true)) : page.threads.onScreen();
    const named = this.#isGeneric ? flows.map(({ request }) => threadOfRequest(request)).find(Boolean) : undefined;
    this.reporter.open(thread, this.send.at, named);
    this.#host.opened(this);
    if (verdict === 'sent') return this.#reviewTurn();
    this.reporter.inferred({ kind: 'break', cause: 'unsupported' });
    return this.#restAt('unsupported', 'quiet');
  }

  #reviewTurn(): NextReview {
    const rest = this.#rest;
    const hasNews =
      rest?.why === 'waiting' && (this.#failedFlow() || this.#flows.some(({ hasWholeReply }) => hasWholeReply));
    if (rest && !hasNews) return Date.now() < rest.until ? rest.until : this.#finish();
    return this.#calls.any ? this.#reviewCalls() : this.#reviewActivity();
  }

  #reviewActivity(): NextReview {
    const flows = this.#caused;
    if (flows.length === 0 || !this.#readsActivity()) return null;
    const failed = this.#failedFlow();
    const wholeReplies = flows.filter(({ isWrite, hasWholeReply }) => isWrite && hasWholeReply);
    const isAnswered = failed !== undefined || wholeReplies.some(({ sniffer }) => sniffer.isWholeProtocol);
    const at = quietAt(flows, !isAnswered && (!this.#isGeneric || this.#host.hasChannel()));
    if (at === null || at > Date.now()) return at;
    if (failed) return this.#fail(failed, 'activity');
    if (!flows.some(({ isStream }) => isStream)) for (const flow of wholeReplies) flow.sniffer.readWhole();
    if (this.#calls.any) return this.#reviewCalls();
    this.reporter.inferred({ kind: 'quiet' });
    return this.#restAt(this.#hasRunningMarker ? 'markers' : 'activity', 'quiet');
  }

  #reviewCalls(): NextReview {
    if (this.#caused.some((flow) => this.#calls.wereMadeBeside(flow))) {
      this.#calls.clear();
      // What a protocol has said of a turn outranks its activity, so the reply needs a turn of its own.
      this.reporter.reopen();
      return this.#reviewActivity();
    }
    const unfinished = this.#calls.unfinished();
    if (unfinished.some(({ sniffer }) => sniffer.isOverLimit)) return this.#break('over_limit');
    // The call that ended may have made a title, beside a reply that has not begun or is in another format.
    const others = this.#caused.filter((flow) => !this.#calls.has(flow) && !flow.closure && !flow.isReconnect);
    if (unfinished.some(({ closure }) => !closure) || others.some((flow) => flow.isWrite && !flow.isSocket))
      return null;
    const failed = this.#failedFlow();
    const streams = others.filter((flow) => flow.isStream && (flow.isWrite || !flow.isSocket));
    const mayGoOn = [...unfinished, ...streams, ...(failed ? [failed] : [])];
    const settledAt = Math.max(0, ...mayGoOn.map(({ activeAt }) => activeAt + AFTER_CLOSE_MS));
    if (settledAt > Date.now()) return settledAt;
    if (failed) return this.#fail(failed, 'protocol');
    if (unfinished.length > 0) return this.#break(this.#hasLeft() ? 'left' : 'closed');
    const outcome = this.#calls.outcome();
    const isWaiting = outcome === undefined || outcome.kind === 'asking';
    const whole = isWaiting && this.#flows.find(({ hasWholeReply }) => hasWholeReply);
    if (whole) {
      whole.sniffer.readWhole();
      return this.#reviewCalls();
    }
    if (this.#rest) return this.#rest.until;
    this.reporter.explicit((turn) => (outcome ? turn.end(outcome) : turn.progress('using_tools')));
    return isWaiting ? this.#restAt('protocol', 'waiting') : this.#finish('protocol');
  }

  /** The reply to a send that the adapter knows may come where we do not look, so only an unread stream counts. */
  #readsActivity(): boolean {
    return !this.#hasAdapterSend || this.#flows.some((flow) => this.#isUnreadStream(flow));
  }

  #looksLikeReply(flow: Flow): boolean {
    return this.#isUnreadStream(flow) || (flow.isWrite && flow.hasWholeReply && flow.sniffer.isWholeProtocol);
  }

  /** Where the adapter works, a socket's frames are its bookkeeping or other threads' events. */
  #isUnreadStream(flow: Flow): boolean {
    return flow.isStream && !(flow.isSocket && this.#host.isAdapterProven());
  }

  /** Traffic in another chat does not revive a turn, and after a failure only a retry does. */
  #mayGoOnBy(flow: Flow): boolean {
    const rest = this.#rest;
    if (!rest || rest.why === 'waiting') return true;
    if (!rest.failed) return !this.#hasLeft();
    if (!isRetryOf(flow, rest.failed)) return false;
    this.#flows = [flow];
    this.#calls.clear();
    this.#rest = undefined;
    this.reporter.reopen();
    return true;
  }

  #readCall(flow: Flow, protocol: Protocol): ProtocolReader | undefined {
    if (!this.#mayGoOnBy(flow)) return undefined;
    const reader = this.#calls.read(flow, protocol, this.#host.gestureAt());
    if (reader) this.#rest = undefined;
    return reader;
  }

  #noteMarker(signal: EvidenceSignal): void {
    if (signal.kind === 'marker_on') this.#hasRunningMarker = true;
    else if (signal.kind === 'stop') this.end();
    else if (signal.kind === 'marker_off' && signal.ended && this.#hasRunningMarker && !this.#calls.any) {
      this.#finish('markers');
    }
  }

  #isAbortedByUser(flow: Flow): boolean {
    const gestureAt = this.#host.gestureAt();
    const isAnswering = flow.isStream || (flow.isWrite && !flow.head);
    const isReply = this.#calls.has(flow) ? this.#calls.unfinished().includes(flow) : isAnswering && flow.counts;
    return isReply && this.#isOpen && gestureAt > flow.startedAt && Date.now() - gestureAt < STOP_WITHIN_MS;
  }

  #hasLeft(): boolean {
    return this.#host.page.threads.hasLeft(this.reporter.thread ?? '');
  }

  #failedFlow(): Flow | undefined {
    return failedFlow(this.#caused, this.#host.url().origin);
  }

  #fail(flow: Flow, level: Level): number {
    const failure = failureOf(flow);
    if (failure) this.reporter.explicit((turn) => turn.end(failure));
    else this.reporter.inferred({ kind: 'break', cause: 'network' }, flow.activeAt);
    return this.#restAt(level, 'failed', flow);
  }

  #break(cause: 'closed' | 'left' | 'over_limit'): null {
    this.reporter.explicit((turn) => turn.broke(cause));
    return this.#finish('protocol');
  }

  #restAt(level: Level, why: keyof typeof REST_MS, failed?: Flow): number {
    this.#reportLevel(level);
    const isReplyAwaited = !this.#flows.some(({ hasStreamed }) => hasStreamed);
    if (why === 'quiet') for (const flow of this.#flows) flow.rest(isReplyAwaited);
    this.#rest = { why, until: Date.now() + REST_MS[why], failed };
    return this.#rest.until;
  }

  #finish(level?: Level): null {
    if (level) this.#reportLevel(level);
    this.end();
    return null;
  }

  /** The outline has the first requests after the send, and every stream. */
  #reportLevel(level: Level): void {
    const flows = this.#caused.filter((flow, index) => flow.isStream || index < MAX_OUTLINE_ENTRIES / 2);
    const names = [new URL(this.#sentFrom.href), this.#host.url()].flatMap(namesIn);
    const outline = flows.slice(0, MAX_OUTLINE_ENTRIES).map((flow) => flow.outline(this.send.at, names));
    this.reporter.level(level, outline);
  }

  #schedule(at: NextReview): void {
    clearTimeout(this.#timer);
    this.#scheduledAt = Date.now();
    this.#timer =
      at === null || this.#isOver ? undefined : setTimeout(() => safely(() => this.review()), at - Date.now());
  }
}
