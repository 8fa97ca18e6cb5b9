/** Validates what comes from a page. Unknown fields are dropped, so nothing rides along into storage. */
import * as v from 'valibot';
import { BREAK_CAUSES } from '../model/observation';
import { ASK_REASONS, FAILURE_REASONS, PHASES, WORK_DETAILS } from '../model/vocabulary';
import * as limit from './limits';
import { LEVELS, type LevelSignal, type RelayMessage, type Signal } from './signals';

const id = v.pipe(v.string(), v.maxLength(limit.MAX_ID_LENGTH), v.regex(limit.ID_PATTERN));
const ids = (most: number): v.GenericSchema<string[]> => v.pipe(v.array(id), v.maxLength(most));
const path = v.pipe(v.string(), v.maxLength(limit.MAX_PATH_LENGTH), v.regex(/^\/(?![/\\])[\x21-\x7e]*$/));
const phase = v.picklist(PHASES);
const time = v.pipe(v.number(), v.minValue(0), v.maxValue(8.64e15));

/** A bad detail costs that detail, not the evidence that it came with. */
function lenient<Value>(schema: v.GenericSchema<Value>): v.GenericSchema<unknown, Value | undefined> {
  return v.optional(v.fallback(v.optional(schema), undefined));
}

const delay = lenient(v.pipe(v.number(), v.minValue(0), v.maxValue(limit.MAX_HOLD_MS)));
const flag = lenient(v.boolean());
const detail = lenient(v.picklist(WORK_DETAILS));
const title = v.pipe(v.string(), v.maxLength(limit.MAX_TITLE_LENGTH));

export const EVIDENCE_FIELDS = {
  ids: ids(limit.MAX_IDS),
  source: v.picklist(['wire', 'record', 'lifecycle', 'page', 'heuristic']),
  requestedAt: lenient(time),
  occurredAt: lenient(time),
  outlivesTab: flag,
  ifUnwatched: flag,
  afterHandOff: v.optional(id),
};

export const EvidenceSchema = v.variant('kind', [
  v.object({ kind: v.literal('send'), phase }),
  v.object({ kind: v.literal('busy'), phase: lenient(phase), detail }),
  v.object({ kind: v.literal('progress'), phase, position: lenient(v.pipe(v.number(), v.finite())), detail }),
  v.object({ kind: v.literal('hand_off'), id, phase }),
  v.object({
    kind: v.literal('ask'),
    reason: v.picklist(ASK_REASONS),
    id: lenient(id),
    closesOnWork: flag,
    expiresAt: lenient(time),
    holdMs: delay,
    atLoad: flag,
  }),
  v.object({ kind: v.literal('answer'), id: v.optional(id) }),
  v.object({ kind: v.literal('asks_listed'), open: ids(limit.MAX_LISTED_ASKS) }),
  v.object({ kind: v.literal('complete'), holdMs: delay, truncated: flag }),
  v.object({ kind: v.literal('fail'), reason: v.picklist(FAILURE_REASONS), resetAt: lenient(time), graceMs: delay }),
  v.object({ kind: v.literal('stop') }),
  v.object({ kind: v.literal('idle') }),
  v.object({ kind: v.literal('break'), cause: v.picklist(BREAK_CAUSES), graceMs: delay }),
  v.object({ kind: v.literal('quiet') }),
  v.object({ kind: v.literal('marker_on'), prompted: v.boolean(), atLoad: flag }),
  v.object({ kind: v.literal('marker_off'), ended: v.boolean() }),
]);

const shape = v.pipe(v.string(), v.maxLength(limit.MAX_SHAPE_LENGTH));

const EnvelopeSchema = v.object({
  ...EVIDENCE_FIELDS,
  thread: id,
  at: lenient(time),
  shapes: lenient(v.pipe(v.array(shape), v.maxLength(limit.MAX_SHAPES))),
});

const word = v.pipe(shape, v.regex(limit.ID_PATTERN));
const keys = v.pipe(v.array(word), v.maxLength(limit.MAX_OUTLINE_KEYS));
const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

export const OutlineSchema = v.pipe(
  v.array(
    v.object({
      method: word,
      host: word,
      path: word,
      status: v.optional(count),
      type: v.optional(word),
      sentBytes: count,
      receivedBytes: count,
      chunks: count,
      startMs: count,
      endMs: v.optional(count),
      closed: v.optional(v.picklist(['ended', 'aborted', 'failed'])),
      requestKeys: keys,
      keys,
    }),
  ),
  v.maxLength(limit.MAX_OUTLINE_ENTRIES),
);

const LevelSchema = v.object({
  kind: v.literal('level'),
  thread: id,
  level: v.picklist(LEVELS),
  outline: lenient(OutlineSchema),
});

export function parseLevelSignal(raw: unknown): LevelSignal | null {
  const result = v.safeParse(LevelSchema, raw);
  return result.success ? result.output : null;
}

const BookkeepingSchema = v.variant('kind', [
  v.object({
    kind: v.literal('describe'),
    thread: id,
    path: lenient(path),
    atAddress: flag,
    title: lenient(title),
    project: lenient(title),
    askingTool: lenient(v.object({ askId: v.optional(id), name: title })),
    temporary: flag,
  }),
  v.object({ kind: v.literal('rename'), thread: id, to: id }),
  v.object({
    kind: v.literal('view'),
    view: v.object({
      thread: v.nullable(id),
      path: v.fallback(path, '/'),
      markers: v.picklist(['idle', 'unread', 'unrecognised']),
      late: v.boolean(),
    }),
  }),
]);

/** Null for anything that is not a signal. A malformed `at` comes back as NaN, for the receiver to replace. */
export function parseSignal(raw: unknown): Signal | null {
  const evidence = v.safeParse(EvidenceSchema, raw);
  if (!evidence.success) {
    const bookkeeping = v.safeParse(BookkeepingSchema, raw);
    return bookkeeping.success ? bookkeeping.output : null;
  }
  const envelope = v.safeParse(EnvelopeSchema, raw);
  return envelope.success ? { ...evidence.output, ...envelope.output, at: envelope.output.at ?? Number.NaN } : null;
}

const RelayMessageSchema = v.object({
  type: v.literal('relay'),
  document: id,
  sequence: v.pipe(v.number(), v.safeInteger()),
  signals: v.pipe(v.array(v.unknown()), v.maxLength(limit.MAX_SIGNALS_IN_BATCH)),
  trouble: v.optional(v.picklist(['left', 'over_limit'])),
  inputAt: v.nullable(time),
  online: v.boolean(),
});

export function parseRelayMessage(raw: unknown): RelayMessage | null {
  const result = v.safeParse(RelayMessageSchema, raw);
  return result.success ? result.output : null;
}
