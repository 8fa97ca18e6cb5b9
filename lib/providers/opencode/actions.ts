/** What the user does in this tab. The stream tells the rest, often before these requests are answered. */
import type { FailureReason } from '../../model/vocabulary';
import { isSuccess, reasonForStatus } from '../shared/http';
import { textAt } from '../shared/json';
import type { Exchange, ResponseReader } from '../types';
import type { Runs } from './runs';
import { serverOf } from './sessions';
import type { Streams } from './stream';

export function readPrompt(exchange: Exchange, runs: Runs, streams: Streams): ResponseReader | undefined {
  const sessionId = exchange.params[1];
  if (!sessionId) return undefined;
  const promptId = textAt(exchange.body.json(), 'messageID');

  const accepted = (): void => {
    const stream = streams.of(serverOf(exchange));
    if (!stream || !promptId || runs.knowsPrompt(promptId)) return;
    runs.take(sessionId, { kind: 'prompt', id: promptId }, { stream });
    runs.take(sessionId, { kind: 'busy' }, { stream });
  };
  const refused = (reason: FailureReason): void => {
    // A prompt that could not be queued leaves the run ahead of it going.
    if (runs.of(sessionId)?.live) return;
    const turn = exchange.turn(sessionId, promptId);
    turn.send();
    turn.fail(reason);
  };
  return {
    response(head): undefined {
      if (isSuccess(head)) accepted();
      else refused(reasonForStatus(head.status));
    },
    closed(how): void {
      if (how === 'failed') refused('network');
    },
  };
}

/** A stopped shell command or retry ends with no error, so the request is the only sign of the Stop. */
export function readAbort(exchange: Exchange, runs: Runs): ResponseReader | undefined {
  const run = runs.of(exchange.params[1] ?? '');
  if (!run) return undefined;
  run.stopping = true;
  return {
    response(head): undefined {
      run.stopping = isSuccess(head);
    },
    closed(how): void {
      if (how === 'failed') run.stopping = false;
    },
  };
}
