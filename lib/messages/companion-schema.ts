/** Validates both directions of the native port. Unknown fields are dropped, so nothing rides along into storage. */
import * as v from 'valibot';
import {
  AGENT_STATUSES,
  type AgentSignal,
  type ExtensionMessage,
  type HostMessage,
  MAX_SIGNALS_IN_UPDATE,
} from './companion';
import { ID_PATTERN, MAX_ID_LENGTH, MAX_TITLE_LENGTH } from './limits';
import { EVIDENCE_FIELDS, EvidenceSchema, parseSignal } from './signal-schema';

const id = v.pipe(v.string(), v.maxLength(MAX_ID_LENGTH), v.regex(ID_PATTERN));
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const time = v.pipe(v.number(), v.minValue(0), v.maxValue(8.64e15));
const session = { provider: id, thread: id };

export const CursorSchema = v.object({ connectedAt: time, since: time });

const ProvenanceSchema = v.object({
  ...EVIDENCE_FIELDS,
  source: v.picklist(['hook', 'record', 'process', 'file']),
  thread: id,
  // For the receiver to replace with the time of receipt.
  at: v.fallback(time, Number.NaN),
});

function parseAgentSignal(raw: unknown): AgentSignal | null {
  const evidence = v.safeParse(EvidenceSchema, raw);
  if (!evidence.success) {
    const signal = parseSignal(raw);
    return signal?.kind === 'describe' ? signal : null;
  }
  const provenance = v.safeParse(ProvenanceSchema, raw);
  return provenance.success ? { ...evidence.output, ...provenance.output } : null;
}

/** A bad signal costs only itself, and none can speak for another session. */
export function parseAgentSignals(thread: string, raw: unknown[]): AgentSignal[] {
  return raw.flatMap((each) => parseAgentSignal(each) ?? []).filter((signal) => signal.thread === thread);
}

const AgentInfoSchema = v.object({
  id,
  name: v.pipe(v.string(), v.maxLength(MAX_TITLE_LENGTH)),
  status: v.picklist(AGENT_STATUSES),
});

const HostMessageSchema = v.variant('type', [
  // Lenient, so that the greeting of another version still tells its version.
  v.object({ type: v.literal('hello'), protocol: count, agents: v.fallback(v.array(AgentInfoSchema), []) }),
  v.object({
    type: v.literal('update'),
    ...session,
    live: v.boolean(),
    signals: v.pipe(v.array(v.unknown()), v.maxLength(MAX_SIGNALS_IN_UPDATE)),
  }),
  v.object({
    type: v.literal('commit'),
    sequence: count,
    inStepAt: time,
    front: v.fallback(v.array(v.object({ ...session, thereAt: time })), []),
  }),
  v.object({ type: v.literal('pong'), request: count }),
  v.object({ type: v.literal('focused'), request: count, succeeded: v.boolean() }),
  v.object({
    type: v.literal('directions'),
    request: count,
    folder: v.nullable(v.string()),
    command: v.nullable(v.string()),
    live: v.boolean(),
  }),
]);

export function parseHostMessage(raw: unknown): HostMessage | null {
  const result = v.safeParse(HostMessageSchema, raw);
  if (!result.success) return null;
  const message = result.output;
  if (message.type !== 'update') return message;
  return { ...message, signals: parseAgentSignals(message.thread, message.signals) };
}

const ExtensionMessageSchema = v.variant('type', [
  v.object({
    type: v.literal('start'),
    ...CursorSchema.entries,
    titles: v.boolean(),
    openSessions: v.array(v.object(session)),
  }),
  v.object({ type: v.literal('ack'), sequence: count }),
  v.object({ type: v.literal('attend'), sessions: v.array(v.object(session)) }),
  v.object({ type: v.literal('ping'), request: count }),
  v.object({ type: v.picklist(['focus', 'directions']), request: count, session: v.object(session) }),
]);

export function parseExtensionMessage(raw: unknown): ExtensionMessage | null {
  const result = v.safeParse(ExtensionMessageSchema, raw);
  return result.success ? result.output : null;
}
