import type { Outcome, ProtocolReply } from '../../types';

/** The turn goes on in another call, as it does after the model asks for tools. */
export const CONTINUES = 'continues';

/** How one call of a model ends. */
export type Ending = Outcome | typeof CONTINUES;

/** With no ending, as for a stop reason that we do not know, the call has no result. */
export function endCall(reply: ProtocolReply, ending: Ending | undefined): void {
  if (ending === CONTINUES) reply.callsTools();
  else if (ending) reply.end(ending);
}

/** The most tool calls that a reader remembers of one response. */
export const MAX_TOOL_CALLS = 200;
