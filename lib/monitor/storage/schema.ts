/** Storage format 1. Whatever is read back is checked against it, and a change to it needs a migration. */
import * as v from 'valibot';
import { EVIDENCE_FIELDS, EvidenceSchema, OutlineSchema } from '../../messages/signal-schema';
import { LEVELS } from '../../messages/signals';
import { BREAK_CAUSES } from '../../model/observation';
import * as words from '../../model/vocabulary';
import { PUSH_PROBLEMS } from '../../settings/push';
import { NO_ORIGIN, type PastTurn, type ThreadRecord } from '../record';
import type { Stored, StoredValues } from './values';

const text = v.string();
const texts = v.array(text);
const flag = v.boolean();
const number = v.pipe(v.number(), v.finite());
const numberOrNull = v.nullable(number);
const reason = v.nullable(v.picklist(words.REASONS));
const level = v.picklist(LEVELS);
const origin = v.pipe(
  text,
  v.check((value) => URL.parse(value)?.origin === value),
);
const threadOrigin = v.union([origin, v.literal(NO_ORIGIN)]);

const stamp = { at: number, source: v.picklist(words.SOURCES), undated: v.optional(flag) };

const AskSchema = v.object({
  ...stamp,
  id: v.nullable(text),
  serial: number,
  reason: v.picklist(words.ASK_REASONS),
  closesOnWork: flag,
  expiresAt: numberOrNull,
  holdMs: number,
  baseline: flag,
});

const TurnSchema = v.object({
  key: text,
  ids: texts,
  startedAt: number,
  sent: flag,
  seenRunning: flag,
  wired: flag,
  marked: flag,
  carriers: texts,
  behind: texts,
  phase: v.picklist(words.PHASES),
  activity: v.object(stamp),
  activityCount: number,
  position: numberOrNull,
  handOffs: texts,
  outlivesTab: v.optional(flag),
  detail: v.optional(v.picklist(words.WORK_DETAILS)),
  quiet: v.optional(v.object(stamp)),
  asks: v.array(AskSchema),
  askCount: number,
  closedAsks: texts,
  evictedAsks: v.optional(text),
  answeredAt: numberOrNull,
  askedAt: numberOrNull,
  waitedMs: number,
  completion: v.nullable(v.object({ ...stamp, holdMs: number, truncated: v.optional(flag) })),
  contradiction: v.nullable(v.object(stamp)),
  failure: v.nullable(
    v.object({ ...stamp, reason: v.picklist(words.FAILURE_REASONS), resetAt: numberOrNull, graceMs: number }),
  ),
  stop: v.nullable(v.object(stamp)),
  break: v.nullable(
    v.object({ ...stamp, cause: v.picklist(BREAK_CAUSES), graceMs: numberOrNull, wasLost: v.optional(flag) }),
  ),
});

export const ThreadSchema = v.object({
  turn: v.nullable(TurnSchema),
  past: v.array(v.object({ key: text, ids: texts })),
  evictedTurns: v.optional(text),
});

const LedgerSchema = v.object({
  notes: v.array(
    v.object({
      event: text,
      seenAt: numberOrNull,
      unreadAt: numberOrNull,
      dismissed: flag,
      dismissedAt: v.optional(number),
      inFront: flag,
      leftAt: numberOrNull,
      verdict: v.nullable(v.object({ at: number, withheld: v.nullable(v.picklist(words.WITHHELD_REASONS)) })),
      reminded: flag,
      push: v.nullable(v.object({ dueAt: number, attempts: number })),
      pushed: v.optional(v.object({ at: number, ok: flag })),
    }),
  ),
  notice: v.nullable(
    v.object({
      event: text,
      kind: v.picklist([...words.ALERT_KINDS, 'limit_reset']),
      reason,
      at: number,
      notification: flag,
      sound: flag,
      id: text,
      pending: flag,
    }),
  ),
  muted: flag,
  snoozedUntil: numberOrNull,
  snoozedEvent: v.optional(v.nullable(text)),
  batched: v.optional(flag),
});

/** Any text passes as `ignored`, so that renaming a reason costs no stored thread and no old report. */
export const ObservationSchema = v.intersect([
  EvidenceSchema,
  v.object({ ...EVIDENCE_FIELDS, ...stamp, carrier: text, ignored: v.optional(text) }),
]);

export const ThreadRecordSchema: v.GenericSchema<unknown, ThreadRecord> = v.object({
  key: text,
  provider: text,
  origin: threadOrigin,
  incognito: flag,
  threadId: text,
  path: v.pipe(text, v.startsWith('/')),
  formerKeys: v.optional(texts),
  atAddress: v.optional(flag),
  title: v.nullable(text),
  name: v.optional(text),
  project: v.optional(text),
  askingTool: v.optional(v.object({ askId: v.optional(text), name: text })),
  temporary: flag,
  facts: ThreadSchema,
  log: v.array(ObservationSchema),
  shapes: texts,
  reading: v.optional(v.object({ level, outline: v.optional(OutlineSchema) })),
  ledger: LedgerSchema,
  carriedBy: v.array(v.object({ document: text, sequence: number })),
  driftTurn: v.nullable(text),
  observedAt: number,
  live: v.picklist([0, 1]),
});

export const PastTurnSchema: v.GenericSchema<unknown, PastTurn> = v.object({
  key: text,
  turnId: text,
  origin: threadOrigin,
  state: v.picklist(words.STATES),
  reason,
  startedAt: number,
  ranMs: number,
  waitedMs: number,
});

/** The members that fit, so that one bad entry does not cost the rest. */
function listOf<Member>(member: v.GenericSchema<Member>): v.GenericSchema<unknown, Member[]> {
  const fitting = v.transform((list: unknown[]) => list.filter((each): each is Member => v.is(member, each)));
  return v.fallback(v.pipe(v.array(v.unknown()), fitting), []);
}

export const GapSchema = v.object({
  kind: v.picklist(['sleep', 'offline', 'closed']),
  startedAt: number,
  endedAt: numberOrNull,
});

/** The small values beside the threads, but for the settings, which restore themselves. */
const KEPT = {
  sites: listOf(v.object({ origin, provider: text, mayBeProduct: v.optional(flag) })),
  gaps: listOf(GapSchema),
  drift: v.fallback(v.record(text, v.object({ provider: text, markersOnly: number, noResult: number })), {}),
  levels: v.fallback(v.record(text, v.object({ provider: text, level, isLate: flag })), {}),
  pushFailure: v.fallback(
    v.nullable(v.object({ at: number, status: numberOrNull, problem: v.optional(v.picklist(PUSH_PROBLEMS)) })),
    null,
  ),
  sweptAt: v.fallback(numberOrNull, null),
  awakeAt: v.fallback(numberOrNull, null),
  mutes: listOf(text),
  hasReadOldMutes: v.fallback(flag, false),
  unsupportedToldAt: v.fallback(v.record(text, number), {}),
  needsPurge: v.fallback(flag, false),
  isWelcomed: v.fallback(flag, false),
};

export function keptValue<Name extends keyof typeof KEPT>(
  kept: StoredValues,
  name: Name,
): Stored<v.InferOutput<(typeof KEPT)[Name]>> {
  return kept.define(name, (stored) => v.parse(KEPT[name], stored));
}
