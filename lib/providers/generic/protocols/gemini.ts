/** The Gemini API's `generateContent`, streamed or whole. */
import { dig, listAt, lookUp, numberAt, textAt } from '../../shared/json';
import { COMPLETED, failed, TRUNCATED } from '../../shared/outcome';
import type { Activity, Protocol, ProtocolReader, ProtocolReply } from '../../types';
import { CONTINUES, type Ending, endCall } from './ending';
import { failureOf } from './errors';

const REFUSED = failed('policy');
const MALFORMED = failed('execution');

const ENDING_BY_FINISH_REASON: Record<string, Ending> = {
  STOP: COMPLETED,
  MAX_TOKENS: TRUNCATED,
  CONTINUATION: CONTINUES,
  SAFETY: REFUSED,
  RECITATION: REFUSED,
  LANGUAGE: REFUSED,
  BLOCKLIST: REFUSED,
  PROHIBITED_CONTENT: REFUSED,
  SPII: REFUSED,
  IMAGE_SAFETY: REFUSED,
  IMAGE_PROHIBITED_CONTENT: REFUSED,
  IMAGE_RECITATION: REFUSED,
  ESCALATION: REFUSED,
  PUP_LIMITED_DISABLED: REFUSED,
  MODEL_ARMOR: REFUSED,
  MALFORMED_FUNCTION_CALL: MALFORMED,
  MALFORMED_RESPONSE: MALFORMED,
  UNEXPECTED_TOOL_CALL: MALFORMED,
  TOO_MANY_TOOL_CALLS: MALFORMED,
  MISSING_THOUGHT_SIGNATURE: MALFORMED,
  NO_IMAGE: MALFORMED,
  IMAGE_OTHER: failed('provider'),
  OTHER: failed('provider'),
};

function isPromptBlocked(event: unknown): boolean {
  return textAt(event, 'promptFeedback', 'blockReason') !== undefined;
}

function recognises(event: unknown): boolean {
  const candidate = dig(event, 'candidates', 0);
  const hasParts = Array.isArray(dig(candidate, 'content', 'parts'));
  return hasParts || textAt(candidate, 'finishReason') !== undefined || isPromptBlocked(event);
}

function activityOf(part: unknown): Activity {
  if (dig(part, 'functionCall') || dig(part, 'executableCode') || dig(part, 'toolCall')) return 'using_tools';
  return dig(part, 'thought') ? 'reasoning' : 'streaming';
}

function read(reply: ProtocolReply, request: unknown): ProtocolReader {
  const candidatesAsked = numberAt(request, 'generationConfig', 'candidateCount') ?? 1;
  const finishedCandidates = new Set<number>();
  let hasFunctionCall = false;

  function onCandidate(candidate: unknown): void {
    for (const part of listAt(candidate, 'content', 'parts')) {
      reply.progress(activityOf(part));
      if (dig(part, 'functionCall')) hasFunctionCall = true;
    }
    const ending = lookUp(ENDING_BY_FINISH_REASON, dig(candidate, 'finishReason'));
    if (!ending) return;
    finishedCandidates.add(numberAt(candidate, 'index') ?? 0);
    if (finishedCandidates.size < candidatesAsked) return;
    // A function call has no finish reason of its own.
    endCall(reply, ending === COMPLETED && hasFunctionCall ? CONTINUES : ending);
  }

  return {
    event(event: unknown): void {
      const error = dig(event, 'error');
      if (error) reply.end(failureOf(error));
      else if (isPromptBlocked(event)) reply.end(REFUSED);
      else for (const candidate of listAt(event, 'candidates')) onCandidate(candidate);
    },
  };
}

export const gemini: Protocol = { recognises, read };
