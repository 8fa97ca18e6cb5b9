import type { Phase } from '../../model/vocabulary';
import { BoundedSet } from '../shared/bounded';
import type { Connection, TurnHandle } from '../types';
import type { Ask, FactOf, Outcome, Reply, Work } from './facts';

/** With auto-accept on, the page answers a permission itself, within a second even in a hidden tab. */
const AUTO_ACCEPT_MS = 2500;
/** Some errors are survived: an overflowing context is compacted, and the run goes on. */
const RECOVERY_MS = 5000;
const MAX_TOOLS = 64;

export function raise(turn: TurnHandle, { id, reason }: Ask): void {
  turn.ask(reason, { id, holdMs: reason === 'permission' ? AUTO_ACCEPT_MS : undefined });
}

export function end(turn: TurnHandle, outcome: Outcome | undefined): void {
  if (outcome === undefined) turn.idle();
  else if (outcome === 'completed') turn.complete();
  else if (outcome === 'stopped') turn.stop();
  else turn.fail(outcome);
}

/**
 * A root session from busy to idle. Idle says nothing of the outcome, so this remembers what came before it.
 * It never reports a send, and its names all come from the server: every tab then speaks of the same turn.
 */
export class Run {
  /** False while only the tail of a run has been seen, which is no sign that one is open. */
  live = false;
  /** This tab has asked the server to stop it. */
  stopping = false;
  /** It has been reported blocked by a usage limit, though the server still means to retry. */
  limited = false;
  /** Its stream broke, or a snapshot left it out, and none has listed it since. */
  doubted = false;

  private handle: { stream: Connection; turn: TurnHandle } | undefined;
  private reply: Pick<Reply, 'id' | 'promptId'> | undefined;
  private outcome: Outcome | undefined;
  /** It waits to retry, or an ask was refused: if it ends here, the user ended it. */
  private interrupted = false;
  private ranTool = false;
  private reasoningPart: string | undefined;
  private readonly tools = new BoundedSet<string>(MAX_TOOLS);

  constructor(
    private readonly sessionId: string,
    private readonly firstNames: (string | undefined)[],
  ) {}

  names(): (string | undefined)[] {
    return [...this.firstNames, this.reply?.promptId, this.reply?.id];
  }

  /** The turn as carried by this stream, which changes when the page reconnects. */
  on(stream: Connection): TurnHandle {
    if (this.handle?.stream !== stream) this.handle = { stream, turn: stream.turn(this.sessionId, ...this.names()) };
    return this.handle.turn;
  }

  release(): void {
    this.handle?.turn.release();
  }

  noteReply(turn: TurnHandle, reply: Reply, position: number | undefined): void {
    if (reply.id !== this.reply?.id && !reply.settled) {
      this.interrupted = false;
      this.outcome = undefined;
      this.ranTool = false;
      this.tools.clear();
    }
    this.reply = reply;
    turn.alias(reply.promptId, reply.id);
    // A shell command's reply ends blank; so does one that was stopped while it waited to retry.
    const isShellDone = reply.blank && this.ranTool && !this.interrupted;
    this.outcome = reply.outcome ?? this.outcome ?? (isShellDone ? 'completed' : undefined);
    this.live ||= !reply.settled;
    const isWork = reply.outcome ? reply.outcome === 'completed' : !reply.blank;
    if (this.live && isWork) turn.progress(this.phase(), position);
  }

  noteWork(turn: TurnHandle, { nature, messageId, partId }: Work, position: number | undefined): void {
    if (nature === 'result') {
      if (partId) this.tools.delete(partId);
    } else {
      this.live = true;
      turn.alias(messageId);
    }
    if (nature === 'tool' && partId) this.tools.add(partId);
    this.ranTool ||= nature === 'tool';
    if (nature === 'reasoning') this.reasoningPart = partId;
    if (nature === 'step' || nature === 'delta') this.interrupted = false;
    const isReasoning = partId !== undefined && partId === this.reasoningPart;
    if (this.live) turn.progress(isReasoning ? 'thinking' : this.phase(), position);
  }

  noteRetry(turn: TurnHandle, { limited, resetAt }: FactOf<'retry'>): void {
    this.live = true;
    this.interrupted = true;
    if (this.limited) return;
    turn.busy('thinking');
    this.limited = limited;
    if (limited) turn.fail('rate_limit', { resetAt });
  }

  noteError(turn: TurnHandle, { outcome }: FactOf<'error'>): void {
    this.outcome = outcome;
    if (outcome === 'stopped') turn.stop();
    else turn.fail(outcome, { graceMs: RECOVERY_MS });
  }

  noteRefusal(): void {
    this.interrupted = true;
  }

  finish(turn: TurnHandle): void {
    // A model may give an answer's finish reason to the very call for tools that was refused.
    const isCutShort = this.interrupted && (this.outcome === undefined || this.outcome === 'completed');
    end(turn, this.stopping || isCutShort ? 'stopped' : this.outcome);
  }

  private phase(): Phase {
    return this.tools.size > 0 ? 'thinking' : 'streaming';
  }
}
