/** What a classic reply's blocks and stop reason mean. The stream and the history have the same ones. */
import { parseJson } from '../../../wire/json';
import { dig, lookUp, textAt } from '../../shared/json';
import { COMPLETED, failed, STOPPED } from '../../shared/outcome';
import type { Outcome } from '../../types';
import { CUT_SHORT } from '../outcomes';

const QUESTION_TOOL = 'ask_user_input_v0';
const RESEARCH_TOOL = 'launch_extended_search_task';

const OUTCOMES: Record<string, Outcome> = {
  end_turn: COMPLETED,
  stop_sequence: COMPLETED,
  max_tokens: CUT_SHORT,
  tool_use_limit: CUT_SHORT,
  user_canceled: STOPPED,
  refusal: failed('policy'),
  cyber_refusal: failed('policy'),
  prompt_injection_risk: failed('policy'),
  error: failed('provider'),
};

/** Undefined for a reason after which the turn goes on, such as `compaction`, and for one that we do not know. */
export function outcomeOf(ending: unknown): Outcome | undefined {
  if (dig(ending, 'stop_sequence') === 'usage_limit') return failed('rate_limit');
  return lookUp(OUTCOMES, dig(ending, 'stop_reason'));
}

export type ToolCall = {
  id: string | undefined;
  tool: string | undefined;
  role: 'approval' | 'question' | 'research' | 'plain';
};

export function toolCallIn(block: unknown): ToolCall | undefined {
  return dig(block, 'type') === 'tool_use'
    ? { id: textAt(block, 'id'), tool: textAt(block, 'name'), role: roleOf(block) }
    : undefined;
}

function roleOf(block: unknown): ToolCall['role'] {
  if (dig(block, 'name') === QUESTION_TOOL) return 'question';
  if (dig(block, 'name') === RESEARCH_TOOL) return 'research';
  // A tool that is already approved has a key too, and no options.
  return dig(block, 'approval_key') && dig(block, 'approval_options') ? 'approval' : 'plain';
}

export interface ToolResult {
  callId: string | undefined;
  isError: boolean;
}

export function toolResultIn(block: unknown): ToolResult | undefined {
  if (dig(block, 'type') !== 'tool_result') return undefined;
  return { callId: textAt(block, 'tool_use_id'), isError: dig(block, 'is_error') === true };
}

export function researchTaskIn(result: unknown): string | undefined {
  return textAt(parseJson(textAt(result, 'content', 0, 'text')), 'task_id');
}
