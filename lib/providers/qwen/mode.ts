import type { Phase } from '../../model/vocabulary';
import { dig, textAt } from '../shared/json';
import { asking, COMPLETED } from '../shared/outcome';
import type { Outcome } from '../types';

/** What kind of turn a prompt asks for. */
export interface Mode {
  /** The phase of the whole turn. Plain text has none: it goes by its frames. */
  phase?: Phase;
  /** What a finished reply means. */
  outcome: Outcome;
}

export function modeOf(message: unknown): Mode {
  const type = textAt(message, 'chat_type') ?? 't2t';
  if (type !== 'deep_research') return { phase: type === 't2t' ? undefined : 'thinking', outcome: COMPLETED };
  // The opening turn of a deep research only asks what to look into.
  if (dig(message, 'sub_chat_type') === 'deep_thinking') return { outcome: asking('question', 'research-scope') };
  return { phase: 'background', outcome: COMPLETED };
}
