/** What is kept of a hook's input: names and flags, and none of the prompt, the reply or a tool's input. */
import type { HookSetup } from '../shared/agent/types';
import { dig, textAt } from '../shared/json';

export const HOOK_EVENTS = [
  'SessionStart',
  'SessionEnd',
  'BeforeAgent',
  'AfterAgent',
  'BeforeTool',
  'AfterTool',
  'Notification',
] as const;

const NO_REPLY = '[no response text]';

export const pickHookInput: HookSetup['pick'] = (input) => {
  const session = textAt(input, 'session_id');
  const name = HOOK_EVENTS.find((known) => known === dig(input, 'hook_event_name'));
  if (!session || !name) return undefined;
  if (name === 'Notification' && dig(input, 'notification_type') !== 'ToolPermission') return undefined;
  const reply = textAt(input, 'prompt_response')?.trim();
  const event = {
    name,
    transcript: textAt(input, 'transcript_path'),
    tool: textAt(input, 'tool_name'),
    ...(name === 'Notification' && { isQuestion: dig(input, 'details', 'type') === 'ask_user' }),
    ...(name === 'AfterAgent' && { hasReply: Boolean(reply) && reply !== NO_REPLY }),
  };
  return { session, cwd: textAt(input, 'cwd'), event };
};
