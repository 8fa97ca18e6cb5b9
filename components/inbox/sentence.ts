/** The plain words with which "Why?" opens: what happened, how that is known, and what to do. Each gets the provider as $1. */
import type { Row, TimelineEntry } from '../../lib/messages/views';
import type { MessageKey } from '../shared/text';

type Explained = Pick<Row, 'state' | 'reason' | 'detail' | 'source' | 'site' | 'resetAt' | 'unwatched' | 'placeholder'>;

function isAgent({ site }: Explained): boolean {
  return site === '';
}

/** A turn ends with no result in four ways. */
function noResult(row: Explained, timeline: TimelineEntry[]): MessageKey {
  if (row.source === 'page') return 'because_no_end_marker';
  if (isAgent(row) && row.source === 'lifecycle') return 'because_companion_lost';
  const last = timeline.findLast(({ kind }) => kind === 'idle' || kind === 'break');
  return last?.kind === 'idle' || isAgent(row) ? 'because_idle_without_result' : 'because_no_result';
}

function whatHappened(row: Explained, timeline: TimelineEntry[]): MessageKey {
  const { state, reason, detail } = row;
  if (reason === 'no_result') return noResult(row, timeline);
  if (reason === 'unsupported' && isAgent(row)) return 'because_agent_format';
  if (reason === 'detached' && isAgent(row)) return 'because_agents_off';
  if (reason === 'expired' && state === 'inactive')
    return row.resetAt === null ? 'because_old_result' : 'because_reset';
  if (reason) return `because_${reason}`;
  if (detail) return `because_${detail}`;
  return state === 'running' || state === 'completed' ? `because_${state}` : 'because_inactive';
}

/** A silence, a lost turn and an expiry are their own evidence. */
function howKnown({ state, reason, source }: Explained): MessageKey | null {
  return state === 'stalled' || state === 'unknown' || reason === 'expired' ? null : `basis_${source}`;
}

function whatToDo(row: Explained): MessageKey | null {
  const { state, reason, unwatched } = row;
  if (state === 'running' || state === 'completed' || state === 'inactive' || reason === 'offline') return null;
  if (state !== 'waiting_for_user') return isAgent(row) ? 'advice_check_terminal' : 'advice_check_chat';
  if (unwatched) return 'advice_unwatched';
  return isAgent(row) ? 'advice_answer_terminal' : 'advice_answer_chat';
}

function ofEmptyTab({ reason }: Explained): MessageKey {
  if (reason === 'tab_asleep') return 'because_tab_asleep';
  return reason === 'unsupported' ? 'why_unreadable' : 'why_placeholder';
}

export function sentencesFor(row: Explained, timeline: TimelineEntry[]): MessageKey[] {
  if (row.placeholder) return [ofEmptyTab(row)];
  return [whatHappened(row, timeline), howKnown(row), whatToDo(row)].filter((key) => key !== null);
}
