/** The steps that ChatGPT's scenarios share. */
import { appendText, endMessage, historyBody, type Message, sendBody, TurnWire } from '../../standins/chatgpt/wire';
import { type Ending, type HttpStep, type Scenario, SECRET, type Step } from '../../support/scenario';

export const ID = 'chat-1';
export const HOME = 'https://chatgpt.com/';
export const PAGE = `${HOME}c/${ID}`;
export const PROVISIONAL = '/c/local-chatgpt%3Adraft-1';
const SOCKET = `wss://ws.chatgpt.com/p4/ws/user/user-1?verify=${SECRET}`;

/** Each scenario gets the wire of a first turn, and of a second in the same chat. */
export function story(name: string, tell: (turn: TurnWire, next: TurnWire) => Step[], page = PAGE): Scenario {
  return { name, page, steps: tell(new TurnWire(ID, 'turn-1'), new TurnWire(ID, 'turn-2')) };
}

export const json = (body: unknown, status = 200) => ({
  status,
  contentType: 'application/json',
  body: JSON.stringify(body),
});
export const events = (body: string) => ({ contentType: 'text/event-stream', body });

export function post(path: string, body: unknown, response: HttpStep['response'], ending: Ending = 'close'): HttpStep {
  return { http: { method: 'POST', url: `/backend-api/${path}`, body: JSON.stringify(body) }, response, ending };
}

export function get(path: string, body: unknown, status = 200): Step {
  return { http: { method: 'GET', url: `/backend-api/${path}` }, response: json(body, status), ending: 'close' };
}

export const promptBody = (turn: TurnWire, more?: object) => sendBody(turn.conversationId, turn.prompt(SECRET), more);

/** `more` changes the request's body. */
export function send(turn: TurnWire, body: string, ending: Ending = 'close', more?: object): HttpStep {
  return post('f/conversation', promptBody(turn, more), events(turn.opening(SECRET) + turn.preamble() + body), ending);
}

export const NEW_CHAT = { conversation_id: undefined, parent_message_id: 'client-created-root' };

export const resume = (response: HttpStep['response'], ending?: Ending, offset = 0) =>
  post('f/conversation/resume', { conversation_id: ID, offset }, response, ending);
export const stop = post('stop_conversation', { conversation_id: ID }, json({ status: 'ok' }));
export const history = (messages: Message[], asyncStatus?: number) =>
  get(`conversations/${ID}?num_turns=10`, historyBody('A title', messages, asyncStatus));
export const streamStatus = (status: string) => get(`conversation/${ID}/stream_status`, { status });

export const exchange = (turn: TurnWire) => [turn.prompt(SECRET), turn.answer(SECRET)];
export const writing = (turn: TurnWire) => turn.add(turn.draft()) + appendText(SECRET);
export const ending = (turn: TurnWire) => endMessage() + turn.closing();
export const reply = (turn: TurnWire) => writing(turn) + ending(turn);

export function socket(dir: 'in' | 'out', frames: unknown[], url = SOCKET): Step {
  return { socket: { url, frames: frames.map((frame) => ({ dir, data: JSON.stringify(frame) })) } };
}
export const hear = (...frames: unknown[]) => socket('in', [frames]);
export const say = (...frames: unknown[]) => socket('out', [frames]);
export const socketDrops: Step = { socket: { url: SOCKET, frames: [] }, ending: 'reset' };
export const asyncStatus = (turn: TurnWire, status: number | null) =>
  socket('in', [turn.update('set-conversation-async-status', { conversation_async_status: status })]);
