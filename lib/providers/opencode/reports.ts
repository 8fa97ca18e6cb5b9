/** What both of OpenCode's protocols report in the same way. */
import type { AskReason } from '../../model/vocabulary';
import { failed } from '../shared/outcome';
import { readSendResponse } from '../shared/send-response';
import type { Exchange, MaybeId, Outcome, ResponseReader, TurnHandle } from '../types';

/** With auto-accept on, the page answers a permission itself, within a second even in a hidden tab. */
const AUTO_ACCEPT_MS = 2500;

/** Its own back-off stays far below this, so a longer wait is one that the model's provider imposed. */
export const MAX_ORDINARY_RETRY_MS = 5 * 60_000;

export function reportAsk(turn: TurnHandle, ask: { id: string; reason: AskReason; tool?: string }): void {
  const { id, reason, tool } = ask;
  turn.ask(reason, { id, tool, holdMs: reason === 'permission' ? AUTO_ACCEPT_MS : undefined });
}

interface Prompt {
  sessionId: string;
  promptId: MaybeId;
  isSessionRunning(): boolean;
  onAccepted?(): void;
}

/** The stream reports a prompt that the server took. Only the response reports one that it refused. */
export function readPromptResponse(exchange: Exchange, prompt: Prompt): ResponseReader {
  function onRefused(outcome: Outcome): void {
    // A prompt that could not be queued leaves the turn ahead of it running.
    if (prompt.isSessionRunning()) return;
    const turn = exchange.turn(prompt.sessionId, prompt.promptId);
    turn.send();
    turn.end(outcome);
  }
  return readSendResponse(
    { end: onRefused },
    { stream: () => void prompt.onAccepted?.(), closed: (how) => how === 'failed' && onRefused(failed('network')) },
  );
}
