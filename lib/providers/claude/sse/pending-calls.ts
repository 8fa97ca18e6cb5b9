import { OpenItems } from '../../shared/open-items';
import { researchTaskIn, type ToolCall, toolCallIn, toolResultIn } from './reply';

/** A reply's tool calls that can stay open after it ends: approvals, questions and research. */
export class PendingCalls {
  readonly #calls = new OpenItems<string | undefined, ToolCall>();
  researchTask: string | undefined;

  of(role: ToolCall['role']): ToolCall[] {
    return [...this.#calls.values()].filter((call) => call.role === role);
  }

  /** Takes in a content block, and returns the call that it settles, if any. */
  add(block: unknown): ToolCall | undefined {
    const call = toolCallIn(block);
    if (call && call.role !== 'plain') this.#calls.set(call.id, call);
    const result = toolResultIn(block);
    const answered = result && this.#calls.get(result.callId);
    if (!answered) return undefined;
    if (answered.role === 'research') this.researchTask = researchTaskIn(block);
    // The result of a question or a launch is only an acknowledgement.
    if (answered.role !== 'approval' && !result.isError) return undefined;
    this.#calls.delete(answered.id);
    return answered;
  }
}
