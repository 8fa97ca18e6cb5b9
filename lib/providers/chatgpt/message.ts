import type { AskReason } from '../../model/vocabulary';
import { parseJson } from '../../wire/json';
import { dig, isObject, type JsonObject, listAt, lookUp, textAt, timeAt } from '../shared/json';
import type { Activity } from '../types';

export type Research = 'running' | 'completed' | 'failed' | 'rate_limited' | 'unknown';

/** What matters about one message of a conversation. Its text is not kept. */
export interface Message {
  id?: string;
  role?: string;
  /** Of a tool's message: the tool. */
  authorName?: string;
  recipient?: string;
  channel?: string;
  contentType?: string;
  status?: string;
  endsTurn?: boolean;
  hidden?: boolean;
  createdAt?: number;
  /** The turn that it belongs to. */
  exchangeId?: string;
  finishType?: string;
  finishReason?: string;
  /** Open until another message follows this one. */
  ask?: AskReason;
  /** The agent may go on without an answer. */
  askIsOptional?: boolean;
  denied?: boolean;
  hasText?: boolean;
  /** It holds a form for the user to fill in. */
  hasForm?: boolean;
  startsImageJob?: boolean;
  hasPicture?: boolean;
  isDraftPicture?: boolean;
  /** A background job will write the rest of it. */
  isPlaceholder?: boolean;
  research?: Research;
  /** A job closed with it, and failed. Its text looks like any answer's. */
  isError?: boolean;
  /** A tool refused because its quota is used up. The model then apologises and ends the turn as usual. */
  isToolLimit?: boolean;
  limitResetsAt?: number;
}

const PLUGIN_ASKS: Record<string, AskReason> = {
  confirm_action: 'permission',
  oauth_required: 'sign_in',
  plugin_auth_required: 'sign_in',
};

/** The research plan starts by itself within about a minute, so it raises no alert. */
const RESEARCH_STATUSES: Record<string, Research> = {
  waiting_for_user_response_on_plan: 'running',
  researching: 'running',
  completed: 'completed',
  failed: 'failed',
  rate_limited: 'rate_limited',
};

const TOOL_LIMIT = 'ChatGPTAgentToolRateLimitException';
const NOT_ANSWERS = new Set(['thoughts', 'reasoning_recap', 'model_editable_context']);
const FORM_DIRECTIVE = /genui\ue202?\{\s*"ask_user_input/;

export function readMessage(raw: unknown): Message {
  const message: Message = {};
  mergeFields(message, raw);
  return message;
}

/** Copies the fields that `raw` has. It may be a whole message or a patch. */
export function mergeFields(message: Message, raw: unknown): void {
  if (!isObject(raw)) return;
  message.id ??= textAt(raw, 'id');
  message.role = textAt(raw, 'author', 'role') ?? message.role;
  message.authorName = textAt(raw, 'author', 'name') ?? message.authorName;
  message.recipient = textAt(raw, 'recipient') ?? message.recipient;
  message.channel = textAt(raw, 'channel') ?? message.channel;
  message.status = textAt(raw, 'status') ?? message.status;
  message.contentType = textAt(raw, 'content', 'content_type') ?? message.contentType;
  message.isToolLimit ||= message.contentType === 'system_error' && textAt(raw, 'content', 'name') === TOOL_LIMIT;
  message.createdAt = timeAt(raw, 'create_time') ?? message.createdAt;
  if ('end_turn' in raw) message.endsTurn = raw.end_turn === true;
  for (const part of listAt(raw, 'content', 'parts')) mergePart(message, part);
  if (isObject(raw.metadata)) mergeMetadata(message, raw.metadata);
}

export function mergePart(message: Message, part: unknown): void {
  if (typeof part === 'string') {
    message.hasText ||= part !== '';
    message.hasForm ||= FORM_DIRECTIVE.test(part);
  } else message.hasPicture ||= textAt(part, 'content_type') === 'image_asset_pointer';
}

function mergeMetadata(message: Message, metadata: JsonObject): void {
  message.exchangeId = textAt(metadata, 'turn_exchange_id') ?? message.exchangeId;
  message.finishType = textAt(metadata, 'finish_details', 'type') ?? message.finishType;
  message.finishReason = textAt(metadata, 'finish_details', 'reason') ?? message.finishReason;
  message.research = researchIn(metadata.chatgpt_sdk) ?? message.research;
  message.isError ||= metadata.is_error === true;
  message.limitResetsAt = timeAt(metadata, 'image_gen_delayed', 'resets_after') ?? message.limitResetsAt;
  message.startsImageJob ||= Boolean(metadata.image_gen_task_id);
  message.isPlaceholder ||= Boolean(metadata.async_source);
  message.hasForm ||= namesForm(metadata.content_references);
  if ('is_visually_hidden_from_conversation' in metadata) {
    message.hidden = metadata.is_visually_hidden_from_conversation === true;
  }
  const pictureStatus = textAt(metadata, 'ghostrider', 'status');
  if (pictureStatus) message.isDraftPicture = pictureStatus !== 'final';
  mergeAsk(message, metadata);
}

function mergeAsk(message: Message, metadata: JsonObject): void {
  const types = [metadata.jit_plugin_data, dig(metadata, 'elicitation_metadata', 'plugin_data')]
    .map((data) => textAt(data, 'from_server', 'type'))
    .filter(Boolean);
  if (types.length > 0) {
    message.ask = lookUp(PLUGIN_ASKS, types[0]) ?? lookUp(PLUGIN_ASKS, types[1]);
    message.denied = types.includes('denied_by_user');
  }
  const question = metadata.codex_request_user_input;
  if (!isObject(question)) return;
  if ('status' in question || 'request_id' in question) {
    message.ask = (question.status ?? 'pending') === 'pending' ? 'question' : undefined;
  }
  if ('is_blocking' in question) message.askIsOptional = question.is_blocking === false;
}

/** Any app may have a widget with a status. `venus_widget_state` never updates, so it only tells how research began. */
function researchIn(sdk: unknown): Research | undefined {
  const app = textAt(sdk, 'attribution_id') ?? textAt(sdk, 'resolved_pineapple_uri');
  const first = dig(sdk, 'tool_response_metadata', 'venus_widget_state');
  if (app && !app.includes('deep_research') && !first) return undefined;
  const state = dig(sdk, 'widget_state');
  const status = textAt(typeof state === 'string' ? parseJson(state) : state, 'status') ?? textAt(first, 'status');
  const known = lookUp(RESEARCH_STATUSES, status);
  if (known || !(app || first)) return known;
  if (status) return 'unknown';
  return first ? 'running' : undefined;
}

/** Where a reference names its widget is not known, so any key or type near its top will do. */
function namesForm(value: unknown, depth = 4): boolean {
  if (depth === 0 || typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(([key, member]) => {
    const name = /(?:type|name)$/.test(key) && typeof member === 'string' ? member : key;
    return (Boolean(member) && name.startsWith('ask_user_input')) || namesForm(member, depth - 1);
  });
}

export function isFinished(message: Message): boolean {
  return message.status === 'finished_successfully';
}

/** Output of the model or a tool, as opposed to the prompt and the context that open a stream. */
export function isWork(message: Message): boolean {
  return (message.role === 'assistant' || message.role === 'tool') && message.contentType !== 'model_editable_context';
}

/** Work that is shown to the user. It supersedes earlier asks. */
export function isStep(message: Message): boolean {
  return isWork(message) && message.contentType !== 'reasoning_recap' && (!message.hidden || message.ask !== undefined);
}

/** Words addressed to the user. Hidden fragments of an answer count too. */
export function isAnswer(message: Message): boolean {
  const { role, recipient = 'all', channel = 'final', contentType = '' } = message;
  return role === 'assistant' && recipient === 'all' && channel === 'final' && !NOT_ANSWERS.has(contentType);
}

/** What the turn is doing while this message is written. */
export function activityOf(message: Message): Activity {
  if (!isWork(message) || isAnswer(message)) return 'streaming';
  if (message.role === 'tool' || (message.recipient ?? 'all') !== 'all') return 'using_tools';
  return message.contentType === 'thoughts' ? 'reasoning' : 'thinking';
}

export function isFinalPicture(message: Message): boolean {
  return isWork(message) && message.hasPicture === true && !message.isDraftPicture && isFinished(message);
}
