/** Sends the pushes that the policy says are due, and schedules their retries. */
import { PUSH_NOT_ALLOWED, type PushMessage, type PushResult } from '../alerts/channels/types';
import { entryFor, type RaisedAlertKind, withEntry } from '../alerts/ledger';
import { wordAlert } from '../alerts/wording';
import type { Conclusion } from '../model/conclude';
import { type PushFailure, pushHostPattern } from '../settings/push';
import type { Settings } from '../settings/settings';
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
    readonly lastFailure: Stored<PushFailure | null>,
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
    const host = pushHostPattern({ channel: push.service, url: push.url });
    const isAllowed = host !== null && (await permissions.isGranted([host]));
    return isAllowed ? channels.push(message, push) : PUSH_NOT_ALLOWED;
  }

  recordResult(result: PushResult): void {
    this.lastFailure.value = result.ok ? null : { at: this.clock.now, status: result.status, problem: result.problem };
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
