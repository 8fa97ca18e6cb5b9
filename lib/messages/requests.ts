/** What extension pages may ask of the background. Any request can be answered with a `Refusal` instead. */
import * as v from 'valibot';
import type { PublicSettings } from '../settings/settings';
import type { Directions } from './companion';
import { MAX_TITLE_LENGTH } from './limits';
import type { AddedSite, Explanation, HistoryEntry, Snapshot } from './views';

const key = v.string();
/** With no provider, the site is generic until one of its pages turns out to be a known product. */
const site = { origin: v.string(), provider: v.optional(v.string()) };

export const RequestSchema = v.variant('type', [
  v.object({ type: v.literal('snapshot') }),
  v.object({ type: v.literal('history') }),
  /** Only the newest turn of each of these threads, which takes no reading of the whole store. */
  v.object({ type: v.literal('history.latest'), keys: v.array(key) }),
  v.object({ type: v.literal('settings.update'), patch: v.unknown() }),
  v.object({ type: v.literal('site.add'), ...site }),
  /** Sent just before asking for the permission, whose prompt may close the popup: the grant then adds the site. */
  v.object({ type: v.literal('site.propose'), ...site }),
  v.object({ type: v.literal('site.remove'), origin: v.string() }),
  v.object({ type: v.literal('site.recognise'), tabId: v.number() }),
  v.object({ type: v.literal('thread.open'), key }),
  v.object({ type: v.literal('thread.openNext') }),
  /** `seen` leaves an open ask wanting attention; `dismissed` does not. */
  v.object({ type: v.literal('thread.mark'), key, as: v.picklist(['seen', 'dismissed', 'unread']) }),
  v.object({ type: v.literal('thread.markAllSeen') }),
  v.object({ type: v.literal('thread.mute'), key, muted: v.boolean() }),
  v.object({ type: v.literal('thread.snooze'), key, until: v.nullable(v.pipe(v.number(), v.finite())) }),
  /** An empty name gives the thread its own title back. */
  v.object({
    type: v.literal('thread.rename'),
    key,
    name: v.pipe(v.string(), v.trim(), v.maxLength(MAX_TITLE_LENGTH)),
  }),
  /** Takes back the snapshot's `undo`. */
  v.object({ type: v.literal('undo') }),
  /** Holds back the ends of these threads, and announces them once, when all are done. */
  v.object({ type: v.literal('batch.add'), keys: v.array(key) }),
  v.object({ type: v.literal('batch.cancel') }),
  v.object({ type: v.literal('thread.explain'), key }),
  v.object({ type: v.literal('thread.report'), key }),
  v.object({
    type: v.literal('channel.test'),
    channel: v.picklist(['notification', 'sound', 'push']),
    kind: v.optional(v.picklist(['needs_you', 'finished', 'blocked', 'went_quiet']), 'finished'),
  }),
  v.object({ type: v.literal('data.delete') }),
  v.object({ type: v.literal('agents.check') }),
  v.object({ type: v.literal('agents.directions'), provider: v.string(), thread: v.string() }),
]);

export type Request = v.InferInput<typeof RequestSchema>;

interface Answers {
  snapshot: Snapshot;
  /** Newest first. */
  history: { turns: HistoryEntry[] };
  'history.latest': { turns: HistoryEntry[] };
  'settings.update': { settings: PublicSettings };
  'site.add': { site: AddedSite };
  /** The self-hosted product in that tab, if it is one, and whether the page looks like a chat of any kind. */
  'site.recognise': { provider: string | null; looksLikeChat: boolean };
  'thread.explain': Explanation;
  'thread.report': { report: string };
  'agents.directions': { directions: Directions | null };
}

export type Answer<Type extends Request['type']> = Type extends keyof Answers ? Answers[Type] : { ok: true };

export interface Refusal {
  error: string;
  /** The dotted path of the setting at fault. */
  field?: string;
}

/** The background posts on this `BroadcastChannel` whenever a new snapshot would differ. */
export const CHANGES_CHANNEL = 'turnwatch:changes';
