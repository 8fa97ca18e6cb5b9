/** ChatGPT's traffic, built piece by piece. The stand-in site and the adapter's fixtures both speak through this. */

export interface Message {
  id: string;
  author: { role: string; name?: string };
  content: { content_type: string; parts?: unknown[] };
  status: string;
  end_turn: boolean | null;
  recipient: string;
  channel: string | null;
  create_time?: number;
  metadata: Record<string, unknown>;
}

export const FINISHED = 'finished_successfully';
export const ENCODING = 'event: delta_encoding\ndata: "v1"\n\n';
export const PING = ': ping\n\n';
export const DONE = 'data: [DONE]\n\n';

export const data = (event: unknown) => `data: ${JSON.stringify(event)}\n\n`;
export const delta = (event: unknown) => `event: delta\n${data(event)}`;
export const textContent = (...parts: unknown[]) => ({ content_type: 'text', parts });
export const appendText = (text: string) => delta({ p: '/message/content/parts/0', o: 'append', v: text });

/** Ends the message that is being written. */
export function endMessage(finishDetails: object = { type: 'stop' }, slot?: number) {
  const changes = [
    { p: '/message/status', o: 'replace', v: FINISHED },
    { p: '/message/end_turn', o: 'replace', v: true },
    { p: '/message/metadata', o: 'append', v: { finish_details: finishDetails } },
  ];
  return delta({ p: '', o: 'patch', v: changes, c: slot });
}

export function sendBody(conversationId: string | undefined, message: Message | undefined, more: object = {}) {
  return { action: 'next', conversation_id: conversationId, model: 'gpt-5-6', messages: message && [message], ...more };
}

/** The messages and events of one turn. A message's id is the turn's, a dash and its name. */
export class TurnWire {
  private slots = 0;

  constructor(
    readonly conversationId: string,
    readonly exchangeId: string,
  ) {}

  get topic() {
    return `conversation-turn-${this.exchangeId}`;
  }

  message(name: string, role: string, { metadata, ...fields }: Partial<Message> = {}): Message {
    return {
      id: `${this.exchangeId}-${name}`,
      author: { role },
      content: textContent(''),
      status: FINISHED,
      end_turn: null,
      recipient: 'all',
      channel: null,
      ...fields,
      metadata: { turn_exchange_id: this.exchangeId, ...metadata },
    };
  }

  prompt(text: string) {
    return this.message('prompt', 'user', { content: textContent(text) });
  }

  draft(name = 'answer', fields: Partial<Message> = {}) {
    return this.message(name, 'assistant', { status: 'in_progress', channel: 'final', ...fields });
  }

  answer(text: string, name = 'answer') {
    return this.draft(name, { content: textContent(text), status: FINISHED, end_turn: true });
  }

  thought(name = 'thought') {
    return this.message(name, 'assistant', { content: { content_type: 'thoughts' } });
  }

  /** A call looks finished in every way but `end_turn`. */
  toolStep(name: string, text: string) {
    const metadata = { is_complete: true, finish_details: { type: 'stop' } };
    const content = textContent(text);
    return [
      this.message(`${name}-call`, 'assistant', { recipient: 'web.run', end_turn: false, content, metadata }),
      this.message(`${name}-result`, 'tool', { content }),
    ];
  }

  card(name: string, metadata: Message['metadata']) {
    return this.message(name, 'tool', { end_turn: true, metadata });
  }

  confirmation(type = 'confirm_action', name = 'ask') {
    return this.card(name, { jit_plugin_data: { from_server: { type, body: { actions: [{ type: 'allow' }] } } } });
  }

  question(blocking = true) {
    const request = { request_id: `${this.exchangeId}-request`, status: 'pending', is_blocking: blocking };
    return this.card('ask', { codex_request_user_input: request });
  }

  /** Adds each message in a slot of its own. */
  add(...messages: Message[]) {
    const envelope = { conversation_id: this.conversationId, error: null, error_code: null };
    return messages.map((message) => delta({ p: '', o: 'add', c: this.slots++, v: { message, ...envelope } })).join('');
  }

  event(type: string, fields: object = {}) {
    return data({ type, conversation_id: this.conversationId, ...fields });
  }

  opening(token: string) {
    return ENCODING + this.event('resume_conversation_token', { kind: 'topic', token });
  }

  /** Streams begin with a hidden message that looks like an end. */
  preamble() {
    const metadata = { is_visually_hidden_from_conversation: true };
    return this.add(this.message('system', 'system', { end_turn: true, metadata }));
  }

  closing() {
    return this.event('message_stream_complete') + DONE;
  }

  error(code: string, text: string) {
    return data({ message: null, conversation_id: this.conversationId, error: text, error_code: code });
  }

  handOff() {
    const options = [{ type: 'subscribe_ws_topic', topic_id: this.topic }];
    return this.event('stream_handoff', { turn_exchange_id: this.exchangeId, options }) + DONE;
  }

  command(type: 'subscribe' | 'unsubscribe') {
    return { id: 1, command: { type, topic_id: this.topic, offset: '0' } };
  }

  subscribed(catchups: unknown[]) {
    return { id: 1, type: 'reply', reply: { type: 'subscribe', topic_id: this.topic, recovered: true, catchups } };
  }

  onTopic(type: string, fields: object = {}) {
    const payload = { type, conversation_id: this.conversationId, turn_id: this.exchangeId, ...fields };
    return { type: 'message', topic_id: this.topic, payload: { type: 'conversation-turn-stream', payload } };
  }

  item(index: number, events: string) {
    return this.onTopic('stream-item', { stream_item_id: `${this.exchangeId}-item-${index}`, encoded_item: events });
  }

  turnComplete(messageId = `${this.exchangeId}-answer`) {
    const payload = { conversation_id: this.conversationId, current_message_id: messageId };
    return { type: 'message', topic_id: 'conversations', payload: { type: 'conversation-turn-complete', payload } };
  }

  update(type: string, content: object) {
    const payload = { conversation_id: this.conversationId, update_type: type, update_content: content };
    return { type: 'conversation-update', payload };
  }
}

export function historyBody(title: string, messages: Message[], asyncStatus: number | null = null) {
  return { title, messages, current_node: messages.at(-1)?.id, async_status: asyncStatus };
}
