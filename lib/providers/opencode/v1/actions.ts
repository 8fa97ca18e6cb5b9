/** What the user does in this tab. The stream reports everything else, often before these requests are answered. */
import { isSuccess } from '../../shared/http';
import { textAt } from '../../shared/json';
import { failed } from '../../shared/outcome';
import { readSendResponse } from '../../shared/send-response';
import type { Exchange, Outcome, ResponseReader } from '../../types';
import { serverOf } from '../session-tree';
import type { Streams } from './stream';
import type { Trackers } from './trackers';

export function readPrompt(exchange: Exchange, trackers: Trackers, streams: Streams): ResponseReader | undefined {
  const sessionId = exchange.params[1];
  if (!sessionId) return undefined;
  const promptId = textAt(exchange.body.json(), 'messageID');

  const accepted = (): undefined => {
    const stream = streams.of(serverOf(exchange));
    if (!stream || !promptId || trackers.knowsPrompt(promptId)) return;
    trackers.dispatch(sessionId, { kind: 'prompt', id: promptId }, { stream });
    trackers.dispatch(sessionId, { kind: 'busy' }, { stream });
  };
  const refused = (outcome: Outcome): void => {
    // A prompt that could not be queued leaves the turn ahead of it running.
    if (trackers.of(sessionId)?.live) return;
    const turn = exchange.turn(sessionId, promptId);
    turn.send();
    turn.end(outcome);
  };
  return readSendResponse(
    { end: refused },
    { stream: accepted, closed: (how) => how === 'failed' && refused(failed('network')) },
  );
}

/** A stopped shell command or retry ends with no error, so the request is the only sign of the Stop. */
export function readAbort(exchange: Exchange, trackers: Trackers): ResponseReader | undefined {
  const tracker = trackers.of(exchange.params[1] ?? '');
  if (!tracker) return undefined;
  tracker.stopping = true;
  return {
    response(head): undefined {
      tracker.stopping = isSuccess(head);
    },
    closed(how): void {
      if (how === 'failed') tracker.stopping = false;
    },
  };
}
