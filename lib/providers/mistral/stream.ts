import { parseJson } from '../../wire/json';
import { lines } from '../../wire/lines';
import type { Sink } from '../../wire/sink';
import { dig, isObject, listAt, numberAt, textAt } from '../shared/json';
import { failed } from '../shared/outcome';
import type { Activity, Connection, TurnHandle } from '../types';
import { limitOf } from './errors';

const LINE = /^(\d+):/;
const ERROR = '6';
const STATE = '15';
/** The end line and disclaimers. The end line also closes a reply that did not succeed. */
const BOOKKEEPING = ['8', '16'];

/** The body is served as an event stream, but is lines of `<type>:<JSON>`. */
export function readStream(connection: Connection, turn: TurnHandle, replyId?: string): Sink {
  const reply = new Reply(connection, turn, replyId);

  function onState(state: unknown): void {
    const type = dig(state, 'type');
    if (type === 'message') reply.onPatches(state);
    else if (type === 'chat') onChatPatches(turn, state);
    else if (type === 'bootstrap') {
      turn.identify(dig(state, 'chat', 'id'));
      reply.onBootstrap(listAt(state, 'messages').at(-1));
    } else connection.unrecognised(state);
  }

  return lines((line) => {
    const [prefix = '', type = ''] = LINE.exec(line) ?? [];
    if (BOOKKEEPING.includes(type)) return;
    const value = parseJson(line.slice(prefix.length));
    const payload = dig(value, 'json') ?? value;
    if (type === STATE) onState(payload);
    else if (type === ERROR) turn.end(limitOf(payload) ?? failed('provider'));
    else connection.unrecognised(payload);
  });
}

function onChatPatches(turn: TurnHandle, state: unknown): void {
  const naming = listAt(state, 'patches').find((patch) => dig(patch, 'path') === '/generatedTitle');
  if (naming) turn.describe({ title: textAt(naming, 'value') });
}

/** The assistant's message. The same stream patches the user's message, whose status is always `success`. */
class Reply {
  readonly #connection: Connection;
  readonly #turn: TurnHandle;
  #id: string | undefined;
  #activity: Activity = 'streaming';

  constructor(connection: Connection, turn: TurnHandle, id: string | undefined) {
    this.#connection = connection;
    this.#turn = turn;
    this.#id = id;
  }

  onBootstrap(message: unknown): void {
    if (dig(message, 'generationStatus') === 'in-progress') this.#onRoot(message, textAt(message, 'id'), message);
  }

  onPatches(state: unknown): void {
    const id = textAt(state, 'messageId');
    for (const patch of listAt(state, 'patches')) {
      // The path was once a list of keys.
      const path = textAt(patch, 'path') ?? `/${listAt(patch, 'path').join('/')}`;
      const value = dig(patch, 'value');
      if (path === '/' || path === '') this.#onRoot(value, id, state);
      else if (id !== undefined && id === this.#id) this.#onReplyPatch(path, value, state);
    }
  }

  #onRoot(message: unknown, id: string | undefined, versioned: unknown): void {
    if (!id || dig(message, 'role') !== 'assistant') return;
    this.#id = id;
    this.#turn.identify(dig(message, 'chatId'));
    this.#aliasVersion(versioned);
    if (dig(message, 'generationStatus') === 'success') this.#turn.complete();
    else this.#turn.busy();
  }

  #onReplyPatch(path: string, value: unknown, state: unknown): void {
    if (path.startsWith('/contentChunks') || path === '/content') {
      this.#activity = activityOf(path, value) ?? this.#activity;
      this.#aliasVersion(state);
      this.#turn.progress(this.#activity);
    } else if (path === '/generationStatus') {
      if (value === 'success') this.#turn.complete();
      else if (value !== 'in-progress') this.#connection.unrecognised({ generationStatus: value });
    }
  }

  /** A regenerated reply keeps its id and gets a new version. */
  #aliasVersion(versioned: unknown): void {
    this.#turn.alias(`${this.#id}:${numberAt(versioned, 'messageVersion') ?? numberAt(versioned, 'version') ?? 0}`);
  }
}

/** The activity that a newly written chunk starts. Types other than text have not been recorded. */
function activityOf(path: string, value: unknown): Activity | undefined {
  const chunk = Array.isArray(value) ? value.at(-1) : value;
  if (!isObject(chunk) || !/^\/contentChunks(?:\/[^/]+)?$/.test(path)) return undefined;
  if (dig(chunk, '_context', 'type') === 'reasoning') return 'reasoning';
  return chunk.type === 'text' ? 'streaming' : 'thinking';
}
