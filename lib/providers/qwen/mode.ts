import type { Phase } from '../../model/vocabulary';
import { dig, textAt } from '../shared/json';
import type { TurnHandle } from '../types';

/** What kind of turn a prompt asks for. */
export interface Mode {
  /** The phase of the whole turn. Plain text has none: it goes by its frames. */
  phase?: Phase;
  /** The opening turn of a deep research, which only asks what to look into. */
  clarifies: boolean;
}

export function modeOf(message: unknown): Mode {
  const type = textAt(message, 'chat_type') ?? 't2t';
  if (type !== 'deep_research') return { phase: type === 't2t' ? undefined : 'thinking', clarifies: false };
  const clarifies = dig(message, 'sub_chat_type') === 'deep_thinking';
  return { phase: clarifies ? undefined : 'background', clarifies };
}

export function reportEnd(turn: TurnHandle, mode: Mode): void {
  if (mode.clarifies) turn.ask('question', { id: 'research-scope' });
  turn.complete();
}
