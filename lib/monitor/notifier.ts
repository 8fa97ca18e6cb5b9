/**
 * Makes the browser's notifications match the committed alerts. The order of a step makes it safe to die anywhere:
 * withdraw, commit as pending, show, commit as sent. A pending alert that the browser lists was shown already.
 */
import type { Channels } from '../alerts/channels/types';
import { BATCH_NOTIFICATION, byUrgency, isGroup, isInBurst } from '../alerts/folding';
import type { RaisedAlert } from '../alerts/ledger';
import { type Subject, type Wording, wordAlert, wordBatch, wordGroup } from '../alerts/wording';
import type { Settings } from '../settings/settings';
import type { Clock } from './clock';
import { identityOf } from './identity';
import type { ThreadRecord } from './record';
import type { Stored } from './storage/values';
import type { ThreadTable } from './thread-table';

/** One of the threads that a notification stands for. */
interface Member {
  record: ThreadRecord;
  alert: RaisedAlert;
}

/** A system that is slow to take a notification must not hold up every other thread. */
const SHOW_TIMEOUT_MS = 5000;

const RETRY_AFTER_MS = 10_000;
const MAX_RETRIES = 3;

/** Threads that finish together make one sound. */
const SOUND_GAP_MS = 1000;

export function subjectOf(record: ThreadRecord): Subject {
  return { ...identityOf(record), incognito: record.incognito };
}

function signature(members: Member[]): string {
  return members
    .map(({ record, alert }) => `${record.key} ${alert.event} ${alert.at} ${record.name ?? record.title}`)
    .join();
}

function withinTimeout(showing: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, SHOW_TIMEOUT_MS);
    showing.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export class Notifier {
  /** When to try again the alerts that the browser refused. */
  retryAt: number | null = null;
  /** What each notification that we have shown stands for. */
  private readonly showing = new Map<string, string>();
  private refused = new WeakSet<RaisedAlert>();
  private retries = 0;
  private sounded: { kind: RaisedAlert['kind']; at: number } | null = null;

  constructor(
    private readonly threads: ThreadTable,
    private readonly clock: Clock,
    private readonly settings: Stored<Settings>,
    private readonly channels: Channels,
  ) {}

  /** Picks up where the last worker left off. */
  async start(): Promise<void> {
    const wanted = this.wanted();
    const pending = [...wanted].filter(([, members]) => members.every(({ alert }) => alert.pending));
    for (const [id, members] of wanted) this.showing.set(id, signature(members.filter(({ alert }) => !alert.pending)));
    if (pending.length === 0) return;
    const listed = await this.channels.notifications.listed();
    for (const [id, members] of pending) if (listed.includes(id)) this.markSent(members);
  }

  async retryIfDue(): Promise<void> {
    if (this.retryAt === null || this.clock.now < this.retryAt) return;
    this.retryAt = null;
    this.retries += 1;
    this.refused = new WeakSet();
    await this.start();
  }

  /** After a restart: what is listed for no alert would stay on screen, and a click on it would lead nowhere. */
  async clearUnwanted(): Promise<void> {
    const { notifications } = this.channels;
    const wanted = this.wanted();
    const unwanted = (await notifications.listed()).filter((id) => !wanted.has(id));
    await Promise.all(unwanted.map((id) => notifications.clear(id)));
  }

  /** Before the commit, so that an old notification is never taken for the pending one that replaces it. */
  async withdraw(): Promise<void> {
    if (this.showing.size === 0) return;
    const wanted = this.wanted();
    const outdated = [...this.showing.keys()].filter((id) => {
      const members = wanted.get(id);
      return !members || members.every(({ alert }) => alert.pending && !this.refused.has(alert));
    });
    for (const id of outdated) this.showing.delete(id);
    await Promise.all(outdated.map((id) => this.channels.notifications.clear(id)));
  }

  /** After the commit. */
  async announce(): Promise<void> {
    const pending = this.members().filter(({ alert }) => alert.pending && !this.refused.has(alert));
    pending.sort((a, b) => byUrgency(a.alert, b.alert));
    const wanted = this.wanted();
    const ids = new Set([...pending.map(({ alert }) => alert.id), ...this.showing.keys()]);
    const shown = [...ids].map((id) => this.show(id, wanted.get(id) ?? []));
    this.sound(pending.find(({ alert }) => alert.sound)?.alert);
    await Promise.all(shown);
    this.markSent(pending);
  }

  private members(): Member[] {
    return this.threads
      .all()
      .flatMap((record) => (record.ledger.notice ? { record, alert: record.ledger.notice } : []));
  }

  private wanted(): Map<string, Member[]> {
    const byId = new Map<string, Member[]>();
    for (const member of this.members().filter(({ alert }) => alert.notification)) {
      const { id } = member.alert;
      if (!byId.get(id)?.push(member)) byId.set(id, [member]);
    }
    return byId;
  }

  private word(id: string, first: Member, members: Member[]): Wording {
    const { profileName } = this.settings.value;
    const { translate } = this.channels;
    if (!isGroup(id)) return wordAlert(first.alert, subjectOf(first.record), profileName, translate);
    if (id === BATCH_NOTIFICATION) {
      const ends = members.map(({ record, alert }) => ({ ...subjectOf(record), kind: alert.kind }));
      return wordBatch(ends, profileName, translate);
    }
    return wordGroup(
      first.alert.kind,
      members.map(({ record }) => subjectOf(record)),
      profileName,
      translate,
    );
  }

  private async show(id: string, members: Member[]): Promise<void> {
    const [first] = members;
    const { now } = this.clock;
    const pending = members.filter(({ alert }) => alert.pending && !this.refused.has(alert));
    if (!first || (pending.length === 0 && this.showing.get(id) === signature(members))) return;
    this.showing.set(id, signature(members));
    const wording = this.word(id, first, members);
    const { notifications } = this.channels;
    try {
      // A group is announced once a burst. A later change of its count, or of a title, only amends it.
      const isAnnounced = pending.length === 0 || members.some(({ alert }) => !alert.pending && isInBurst(alert, now));
      const stayOnScreen = first.alert.kind === 'needs_you' && this.settings.value.alerts.keepAskOnScreen;
      if (isAnnounced) await notifications.amend(id, wording);
      else await withinTimeout(notifications.show(id, wording, { stayOnScreen }));
      if (!isAnnounced) this.retries = 0;
    } catch {
      // They stay pending, so a retry or the next worker shows them, unless the browser lists them by then.
      for (const { alert } of pending) this.refused.add(alert);
      if (pending.length > 0 && this.retries < MAX_RETRIES) this.retryAt ??= now + RETRY_AFTER_MS;
    }
  }

  private sound(alert: RaisedAlert | undefined): void {
    const { now } = this.clock;
    if (!alert || (this.sounded?.kind === alert.kind && Math.abs(now - this.sounded.at) < SOUND_GAP_MS)) return;
    this.sounded = { kind: alert.kind, at: now };
    this.channels.playSound(alert.kind, this.settings.value.alerts.volume).catch(() => {});
  }

  /** One that was refused stays pending, but its sound has been played. */
  private markSent(members: Member[]): void {
    for (const { record, alert: sent } of members) {
      const alert = this.refused.has(sent) ? { ...sent, sound: false } : { ...sent, pending: false };
      if (alert.pending) this.refused.add(alert);
      this.threads.put({ ...record, ledger: { ...record.ledger, notice: alert } });
    }
  }
}
