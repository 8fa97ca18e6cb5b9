/** Counts a provider's threads for its chip. */
import { ATTENTIONS, type Attention, type Reason, type State } from '../../lib/model/vocabulary';

/** A reply that went quiet is `stalled`, but reads differently: it may well be ready. */
export type ShownState = State | 'went_quiet';

interface Counted {
  state: State;
  reason: Reason | null;
  /** A turn in the history has none. */
  attention?: Attention;
}

export interface Count {
  state: ShownState;
  count: number;
  /** The most pressing among them. */
  attention: Attention | undefined;
}

const ORDER: ShownState[] = [
  'blocked',
  'waiting_for_user',
  'completed',
  'went_quiet',
  'stalled',
  'running',
  'unknown',
  'inactive',
];

export function shownState({ state, reason }: Counted): ShownState {
  return reason === 'went_quiet' ? reason : state;
}

function urgency({ state, attention }: Count): number {
  if (attention === undefined) return 0;
  return 2 * ATTENTIONS.indexOf(attention) + Number(state === 'running');
}

/** Most urgent first, as in the list: what wants attention, then what runs. A failure that was seen leads nothing. */
export function countByState(items: Counted[]): Count[] {
  const counts = ORDER.flatMap((state): Count[] => {
    const members = items.filter((item) => shownState(item) === state);
    if (members.length === 0) return [];
    const attention = ATTENTIONS.findLast((level) => members.some((member) => member.attention === level));
    return [{ state, count: members.length, attention }];
  });
  return counts.sort((a, b) => urgency(b) - urgency(a));
}
