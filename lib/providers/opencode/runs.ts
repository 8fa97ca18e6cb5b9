import { BoundedMap, BoundedSet } from '../shared/bounded';
import type { Connection } from '../types';
import type { Fact } from './facts';
import { Run, raise } from './run';
import type { Sessions } from './sessions';

const MAX_RUNS = 200;
const MAX_PROMPTS = 1000;

/** Where a fact came from. Every tab gets the same event under the same id. */
export interface Delivery {
  stream: Connection;
  eventId?: string;
  position?: number;
}

/** Routes each session's facts to the run of its root. */
export class Runs {
  private readonly runs = new BoundedMap<string, Run>(MAX_RUNS);
  private readonly prompts = new BoundedSet<string>(MAX_PROMPTS);
  /** By session: a prompt that the server has stored and not yet begun to answer. */
  private readonly unanswered = new BoundedMap<string, string>(MAX_RUNS);

  constructor(private readonly sessions: Sessions) {}

  of(sessionId: string): Run | undefined {
    return this.runs.get(sessionId);
  }

  live(): [string, Run][] {
    return [...this.runs].filter(([, run]) => run.live);
  }

  knowsPrompt(promptId: string): boolean {
    return this.prompts.has(promptId);
  }

  /** A record says that the session is busy. */
  join(sessionId: string): Run {
    const run = this.runs.get(sessionId) ?? this.begin(sessionId);
    run.live = true;
    run.doubted = false;
    return run;
  }

  take(sessionId: string, fact: Fact, delivery: Delivery): void {
    if (fact.kind === 'prompt') this.sessions.assumeRoot(sessionId);
    this.sessions.withRoot(sessionId, (rootId) => {
      if (rootId === sessionId) this.takeOwn(sessionId, fact, delivery);
      else this.takeFromSubAgent(sessionId, rootId, fact, delivery);
    });
  }

  private takeOwn(sessionId: string, fact: Fact, delivery: Delivery): void {
    const { stream, position } = delivery;
    if (fact.kind === 'prompt') {
      this.takePrompt(sessionId, fact.id, stream);
      return;
    }
    if (fact.kind === 'work' && fact.messageId && this.prompts.has(fact.messageId)) return;
    const run = this.runFor(sessionId, fact, delivery);
    if (!run) {
      if (fact.kind === 'answer') stream.turn(sessionId).answer(fact.id);
      return;
    }
    const turn = run.on(stream);
    switch (fact.kind) {
      case 'retry':
        run.noteRetry(turn, fact);
        break;
      case 'reply':
        run.noteReply(turn, fact, position);
        break;
      case 'work':
        run.noteWork(turn, fact, position);
        break;
      case 'ask':
        run.live = true;
        turn.alias(fact.messageId);
        raise(turn, fact);
        break;
      case 'answer':
        if (fact.refused) run.noteRefusal();
        turn.answer(fact.id);
        break;
      case 'error':
        run.noteError(turn, fact);
        break;
      case 'deleted':
      case 'idle':
        run.stopping ||= fact.kind === 'deleted';
        run.finish(turn);
        this.runs.delete(sessionId);
    }
  }

  /** The run that a fact belongs to, begun if the fact shows that there is one. */
  private runFor(sessionId: string, fact: Fact, { stream, eventId }: Delivery): Run | undefined {
    const run = this.runs.get(sessionId);
    const isWork = fact.kind === 'work' && fact.nature !== 'result';
    if (run?.limited && isWork) return this.open(sessionId, stream, eventId);
    if (run) return run;
    const isStart = fact.kind === 'busy' || (fact.kind === 'error' && this.unanswered.has(sessionId));
    if (isStart) return this.open(sessionId, stream, eventId);
    const isMidway = isWork || fact.kind === 'reply' || fact.kind === 'ask' || fact.kind === 'retry';
    return isMidway ? this.begin(sessionId) : undefined;
  }

  /**
   * A prompt during a run is queued, and joins its turn. The run is begun afresh all the same: its end may have been
   * missed, and under its old names the new work would pass for a replay.
   */
  private takePrompt(sessionId: string, promptId: string, stream: Connection): void {
    if (this.prompts.has(promptId)) return;
    this.prompts.add(promptId);
    this.unanswered.set(sessionId, promptId);
    if (this.runs.get(sessionId)?.live) this.open(sessionId, stream);
    else this.runs.delete(sessionId);
  }

  private takeFromSubAgent(sessionId: string, rootId: string, fact: Fact, { stream, position }: Delivery): void {
    const run = this.runs.get(rootId);
    if (fact.kind === 'ask') raise(run?.on(stream) ?? stream.turn(rootId), fact);
    if (fact.kind === 'answer') (run?.on(stream) ?? stream.turn(rootId)).answer(fact.id);
    if (fact.kind === 'work' && run?.live) run.on(stream).progress('thinking', position);
    if (fact.kind === 'idle' || fact.kind === 'answer') this.retract(sessionId, stream);
  }

  /** Quietly ends the row of a sub-agent that was taken for a root because its record came late. */
  private retract(sessionId: string, stream: Connection): void {
    this.runs.get(sessionId)?.on(stream).stop();
    this.runs.delete(sessionId);
  }

  private open(sessionId: string, stream: Connection, eventId?: string): Run {
    const run = this.begin(sessionId, eventId);
    run.live = true;
    run.on(stream).busy('streaming');
    return run;
  }

  private begin(sessionId: string, eventId?: string): Run {
    this.runs.get(sessionId)?.release();
    const run = new Run(sessionId, [this.unanswered.get(sessionId), eventId]);
    this.unanswered.delete(sessionId);
    this.runs.set(sessionId, run);
    this.sessions.describe(sessionId);
    return run;
  }
}
