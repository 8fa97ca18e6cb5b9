/** Sends the pushes that the policy says are due, and schedules their retries. */
import type { PushMessage, PushResult } from '../alerts/channels/types';
import { entryFor, type RaisedAlertKind, withEntry } from '../alerts/ledger';
import { wordAlert } from '../alerts/wording';
import type { Snapshot } from '../messages/views';
import type { Conclusion } from '../model/conclude';
import type { Settings } from '../settings/settings';
import { hostPattern } from '../settings/site-address';
import type { Clock } from './clock';
import { identityOf } from './identity';
import { subjectOf } from './notifier';
import type { Platform } from './platform';
import type { ThreadRecord } from './record';
import type { Stored } from './storage/values';
import type { ThreadTable } from './thread-table';

const FIRST_RETRY_MS = 5000;
const RETRY_GROWTH = 4;

/** A push later than this is of no use. */
const MAX_RETRY_DELAY_MS = 60 * 60_000;

export interface DuePush {
  record: ThreadRecord;
  conclusion: Conclusion;
  kind: RaisedAlertKind;
  event: string;
}

export class Pusher {
  constructor(
    private readonly threads: ThreadTable,
    private readonly clock: Clock,
    private readonly settings: Stored<Settings>,
    private readonly platform: Pick<Platform, 'channels' | 'permissions'>,
    readonly lastFailure: Stored<Snapshot['pushFailure']>,
  ) {}

  messageFor({ record, conclusion, kind, event }: DuePush): PushMessage {
    const { push, profileName } = this.settings.value;
    const { provider, threadId, url, title: knownTitle } = identityOf(record);
    const { state, reason, since } = conclusion;
    const threadTitle = push.titles ? knownTitle : null;
    const subject = { ...subjectOf(record), title: threadTitle };
    const { title } = wordAlert({ kind, reason }, subject, profileName, this.platform.channels.translate);
    const id = `${provider} ${record.threadId} ${event}`;
    const facts = { id, kind, state, reason, provider, threadId, threadTitle, url, profile: profileName || null };
    return { ...facts, title, body: threadTitle ?? subject.providerName, at: since ?? this.clock.now };
  }

  /** Nothing is sent to a host that the user has not granted. */
  async send(message: PushMessage): Promise<PushResult> {
    const { push } = this.settings.value;
    const { permissions, channels } = this.platform;
    const isAllowed = push.url !== '' && (await permissions.isGranted([hostPattern(new URL(push.url).origin)]));
    return isAllowed ? channels.push(message, push) : { ok: false, status: null, retryable: false, retryAt: null };
  }

  recordResult(result: PushResult): void {
    this.lastFailure.value = result.ok ? null : { at: this.clock.now, status: result.status };
  }

  /** Schedules another attempt, or ends the push. */
  finishAttempt({ record: sent, event }: DuePush, result: PushResult): void {
    const { now } = this.clock;
    this.recordResult(result);
    const record = this.threads.get(sent.key);
    const entry = record && entryFor(record.ledger, event);
    if (!record || !entry?.push) return;
    const backedOff = now + FIRST_RETRY_MS * RETRY_GROWTH ** (entry.push.attempts - 1);
    const dueAt = result.ok || !result.retryable ? null : Math.max(result.retryAt ?? backedOff, now + 1);
    const push = dueAt === null || dueAt > now + MAX_RETRY_DELAY_MS ? null : { ...entry.push, dueAt };
    this.threads.put({
      ...record,
      ledger: withEntry(record.ledger, { ...entry, push, pushed: { at: now, ok: result.ok } }),
    });
  }
}
