/** The chat socket stays open across turns and chats, so everything is keyed by the ids in its frames. */
import { jsonValues } from '../../wire/json-values';
import { BoundedMap, BoundedSet, MAX_LIVE_TURNS } from '../shared/bounded';
import { dig, textAt } from '../shared/json';
import type { Activity, Connection, SocketReader, TurnHandle } from '../types';

const BOOKKEEPING = /^(?:ping|pong|(?:presence|session|conversation)\..*|response\.(?:persisted|output_text\.done))$/;

interface OpenTurn {
  turn: TurnHandle;
  /** Unknown until the server has answered the send. */
  responseId?: string;
}

export function readChatSocket(socket: Connection): SocketReader {
  const chats = new Chats(socket);
  return { sent: eachFrame((frame) => chats.sent(frame)), received: eachFrame((frame) => chats.received(frame)) };
}

/** One message may hold several frames back to back. */
function eachFrame(onFrame: (frame: unknown) => void): (data: string | Uint8Array) => void {
  return (data) => {
    const frames = jsonValues(0, onFrame);
    frames.push(data);
    frames.end();
  };
}

class Chats {
  readonly #socket: Connection;
  /** By session id, which is the chat's id. */
  readonly #open = new BoundedMap<string | undefined, OpenTurn>(MAX_LIVE_TURNS, {
    isLive: () => true,
    onOverflow: ({ turn }) => turn.broke('over_limit'),
  });
  readonly #endedResponses = new BoundedSet<string | undefined>(MAX_LIVE_TURNS);
  readonly #privateChats = new BoundedSet<string | undefined>(MAX_LIVE_TURNS);
  #openingPrivateChat = false;

  constructor(socket: Connection) {
    this.#socket = socket;
  }

  sent(frame: unknown): void {
    const type = dig(frame, 'event', 'type');
    if (type === 'session.create') {
      this.#openingPrivateChat = dig(frame, 'event', 'session', 'x_grok', 'is_temporary') === true;
    }
    if (type !== 'response.create') return;
    const chatId = textAt(frame, 'session_id');
    const turn = this.#socket.turn(chatId, dig(frame, 'event', 'event_id'));
    if (this.#privateChats.has(chatId)) turn.describe({ temporary: true });
    turn.send();
    // Late frames of the previous response must not be taken for the answer to this send.
    this.#endedResponses.add(this.#open.get(chatId)?.responseId);
    this.#open.set(chatId, { turn });
  }

  received(frame: unknown): void {
    const event = dig(frame, 'event');
    const chatId = textAt(frame, 'session_id') ?? this.#onlyOpenChat();
    const type = textAt(event, 'type') ?? '';
    const work = workIn(type, event);
    if (work) this.#turnOf(chatId, event)?.progress(work);
    else if (type === 'response.created') this.#turnOf(chatId, event)?.busy();
    else if (type === 'response.done') this.#end(chatId, event, (turn) => reportStatus(turn, event));
    else if (type === 'error' || dig(event, 'output', 'stream_error')) {
      const overQuota = dig(event, 'output', 'stream_error', 'kind') === 'usage_limit_reached';
      this.#end(chatId, event, (turn) => turn.fail(overQuota ? 'rate_limit' : 'provider'));
    } else if (type === 'session.ended') this.#open.get(chatId)?.turn.broke('closed');
    else if (type === 'conversation.attached' && this.#openingPrivateChat) this.#privateChats.add(chatId);
    else if (type !== 'response.chunk' && !BOOKKEEPING.test(type)) this.#socket.unrecognised(frame);
  }

  #onlyOpenChat(): string | undefined {
    return this.#open.size === 1 ? this.#open.keys().next().value : undefined;
  }

  /** Undefined for frames that arrive after their response has ended. */
  #turnOf(chatId: string | undefined, event: unknown): TurnHandle | undefined {
    const responseId = responseIdOf(event);
    const open = this.#open.get(chatId);
    if (!responseId || open?.responseId === responseId) return open?.turn;
    if (this.#endedResponses.has(responseId)) return undefined;
    const answersOurSend = open !== undefined && !open.responseId;
    const turn = answersOurSend ? open.turn : this.#socket.turn(chatId);
    turn.alias(dig(event, 'client_event_id'), responseId);
    this.#open.set(chatId, { turn, responseId });
    return turn;
  }

  #end(chatId: string | undefined, event: unknown, report: (turn: TurnHandle) => void): void {
    const turn = this.#turnOf(chatId, event);
    if (!turn) return;
    report(turn);
    this.#endedResponses.add(this.#open.get(chatId)?.responseId);
    this.#open.delete(chatId);
  }
}

function responseIdOf(event: unknown): string | undefined {
  return textAt(event, 'response', 'id') || textAt(event, 'response_id') || undefined;
}

function workIn(type: string, event: unknown): Activity | undefined {
  if (type === 'response.output_text.delta') return 'streaming';
  if (type !== 'response.chunk') return undefined;
  const chunk = dig(event, 'chunk');
  if (dig(chunk, 'text', 'channel') === 'CHANNEL_ASSISTANT_RESPONSE') return 'streaming';
  if (dig(chunk, 'tool_usage_card') || dig(chunk, 'tool_result')) return 'using_tools';
  if (dig(chunk, 'text')) return 'reasoning';
  return dig(chunk, 'phase_marker') ? 'thinking' : undefined;
}

/** The status of a stopped response is not known, so any other word ends the turn without a result. */
function reportStatus(turn: TurnHandle, event: unknown): void {
  const status = dig(event, 'response', 'status');
  if (status === 'completed') turn.complete();
  else if (status === 'failed') turn.fail('provider');
  else turn.idle();
}
