import type { Phase } from '../../model/vocabulary';
import { parseJson } from '../../wire/json';
import type { Sink } from '../../wire/sink';
import { sse } from '../../wire/sse';
import { dig, listAt, textAt } from '../shared/json';
import type { Exchange, TurnHandle } from '../types';
import { detailsOf, failureIn, outcomeOf, phaseOf, statusOf } from './entry';
import { Questions } from './questions';

export interface StreamOptions {
  phase: Phase;
  /** A reconnect opens with a snapshot of all that has happened, which does not count as progress. */
  resumed: boolean;
  /** The slug of each entry seen, since a Stop names only the entry. */
  slugs: Map<string, string>;
}

export function entryEvents(exchange: Exchange, turn: TurnHandle, options: StreamOptions): Sink {
  const questions = new Questions(turn);
  let { phase, resumed: atSnapshot } = options;

  function readOpenEntry(entry: unknown): void {
    if (phaseOf(entry) === 'background') phase = 'background';
    if (atSnapshot) turn.busy(phase);
    questions.read(entry);
    if (!questions.waiting) {
      // An ask that was open before the reconnect has been settled meanwhile.
      if (atSnapshot) turn.answer();
      else if (carriesWork(entry)) turn.progress(phase);
    }
    atSnapshot = false;
  }

  return sse(({ event, data }) => {
    if (event === 'end_of_stream') return;
    const entry = parseJson(data);
    const isEntry = failureIn(entry) || (event === 'message' && (statusOf(entry) || dig(entry, 'blocks')));
    if (!isEntry) return exchange.unrecognised(entry);
    identify(turn, entry, options.slugs);
    const outcome = outcomeOf(entry);
    if (!outcome) return readOpenEntry(entry);
    turn.end(outcome);
    turn.answer();
  });
}

function identify(turn: TurnHandle, entry: unknown, slugs: Map<string, string>): void {
  const entryId = textAt(entry, 'backend_uuid');
  turn.identify(dig(entry, 'thread_url_slug'));
  turn.alias(entryId, dig(entry, 'frontend_uuid'));
  turn.describe(detailsOf(entry, turn.threadId));
  if (entryId && turn.threadId) slugs.set(entryId, turn.threadId);
}

function carriesWork(entry: unknown): boolean {
  const blocks = listAt(entry, 'blocks');
  return Boolean(dig(entry, 'text')) || blocks.some((block) => dig(block, 'intended_usage') !== 'pending_followups');
}
