/** Sends the pushes that the policy says are due, and books the result. */
import type { PushMessage, PushResult } from '../alerts/channels/types';
import { noteOf, withNote } from '../alerts/ledger';
import { wordAlert } from '../alerts/wording';
import { hostPattern } from '../settings/site-address';
import { subjectOf } from './notifier';
import { identityOf } from './record';
import type { DuePush } from './review';
import type { World } from './world';

const FIRST_RETRY_MS = 5000;
const RETRY_GROWTH = 4;

/** A push later than this tells nobody anything. */
const LATEST_RETRY_MS = 60 * 60_000;

export function pushMessage(world: World, { record, conclusion, kind, event }: DuePush): PushMessage {
  const { push, profileName } = world.settings;
  const { provider, threadId, url } = identityOf(record);
  const { state, reason, since } = conclusion;
  const threadTitle = push.titles ? record.title : null;
  const subject = { ...subjectOf(record), title: threadTitle };
  const { title } = wordAlert({ kind, reason }, subject, profileName, world.platform.channels.translate);
  const id = `${provider} ${record.threadId} ${event}`;
  const facts = { id, kind, state, reason, provider, threadId, threadTitle, url, profile: profileName || null };
  return { ...facts, title, body: threadTitle ?? subject.providerName, at: since ?? world.now };
}

/** Nothing is sent to a host that the user has not granted. */
export async function sendPush(world: World, message: PushMessage): Promise<PushResult> {
  const { push } = world.settings;
  const { hosts, channels } = world.platform;
  const isAllowed = push.url !== '' && (await hosts.isGranted([hostPattern(new URL(push.url).origin)]));
  return isAllowed ? channels.push(message, push) : { ok: false, status: null, retryable: false, retryAt: null };
}

export function notePushResult(world: World, result: PushResult): void {
  world.kept.pushFailure = result.ok ? null : { at: world.now, status: result.status };
}

export function bookPush(world: World, { record: sent, event }: DuePush, result: PushResult): void {
  notePushResult(world, result);
  const record = world.threads.get(sent.key);
  const note = record && noteOf(record.ledger, event);
  if (!record || !note?.push) return;
  const backedOff = world.now + FIRST_RETRY_MS * RETRY_GROWTH ** (note.push.attempts - 1);
  const dueAt = result.ok || !result.retryable ? null : Math.max(result.retryAt ?? backedOff, world.now + 1);
  const push = dueAt === null || dueAt > world.now + LATEST_RETRY_MS ? null : { ...note.push, dueAt };
  world.threads.put({ ...record, ledger: withNote(record.ledger, { ...note, push }) });
}
