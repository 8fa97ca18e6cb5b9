/**
 * Makes the browser's notifications match the committed notices. The order of a step makes it safe to die anywhere:
 * withdraw, commit as pending, show, commit as sent. A pending notice that the browser lists was shown already.
 */
import { byUrgency, isGroup, isInBurst } from '../alerts/folding';
import type { Notice } from '../alerts/ledger';
import { type Subject, type Wording, wordAlert, wordGroup } from '../alerts/wording';
import { identityOf, type ThreadRecord } from './record';
import type { World } from './world';

interface Member {
  record: ThreadRecord;
  notice: Notice;
}

/** A system that is slow to take a notification must not hold up every other thread. */
const SHOW_TIMEOUT_MS = 5000;

/** Threads that finish together make one sound. */
const SOUND_GAP_MS = 1000;

export function subjectOf(record: ThreadRecord): Subject {
  return { ...identityOf(record), incognito: record.incognito };
}

function signature(members: Member[]): string {
  return members.map(({ record, notice }) => `${record.key} ${notice.event} ${notice.at}`).join();
}

function withinTimeout(showing: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(reject, SHOW_TIMEOUT_MS);
    showing.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export class Notifier {
  /** What each notification that we have shown stands for. */
  private readonly showing = new Map<string, string>();
  private readonly refused = new WeakSet<Notice>();
  private sounded: { kind: Notice['kind']; at: number } | null = null;

  constructor(private readonly world: World) {}

  /** Picks up where the last worker left off. */
  async start(): Promise<void> {
    const wanted = this.wanted();
    const pending = [...wanted].filter(([, members]) => members.some(({ notice }) => notice.pending));
    for (const [id, members] of wanted)
      this.showing.set(id, signature(members.filter(({ notice }) => !notice.pending)));
    if (pending.length === 0) return;
    const listed = await this.world.platform.channels.notifications.listed();
    for (const [id, members] of pending) if (listed.includes(id) && !isGroup(id)) this.markSent(members);
  }

  /** Before the commit, so that an old notification is never taken for the pending one that replaces it. */
  async withdraw(): Promise<void> {
    if (this.showing.size === 0) return;
    const wanted = this.wanted();
    const outdated = [...this.showing.keys()].filter((id) => {
      const members = wanted.get(id);
      return !members || (!isGroup(id) && members.some(({ notice }) => notice.pending && !this.refused.has(notice)));
    });
    for (const id of outdated) this.showing.delete(id);
    await Promise.all(outdated.map((id) => this.world.platform.channels.notifications.clear(id)));
  }

  /** After the commit. */
  async announce(): Promise<void> {
    const pending = this.members().filter(({ notice }) => notice.pending && !this.refused.has(notice));
    pending.sort((a, b) => byUrgency(a.notice, b.notice));
    const wanted = this.wanted();
    const ids = new Set([...pending.map(({ notice }) => notice.id), ...[...this.showing.keys()].filter(isGroup)]);
    const shown = [...ids].map((id) => this.show(id, wanted.get(id) ?? []));
    this.sound(pending.find(({ notice }) => notice.sound)?.notice);
    await Promise.all(shown);
    this.markSent(pending);
  }

  private members(): Member[] {
    const members: Member[] = [];
    for (const record of this.world.threads.all()) {
      if (record.ledger.notice) members.push({ record, notice: record.ledger.notice });
    }
    return members;
  }

  private wanted(): Map<string, Member[]> {
    const byId = new Map<string, Member[]>();
    for (const member of this.members().filter(({ notice }) => notice.notification)) {
      const { id } = member.notice;
      if (!byId.get(id)?.push(member)) byId.set(id, [member]);
    }
    return byId;
  }

  private word(id: string, first: Member, members: Member[]): Wording {
    const { profileName } = this.world.settings;
    const { translate } = this.world.platform.channels;
    if (!isGroup(id)) return wordAlert(first.notice, subjectOf(first.record), profileName, translate);
    return wordGroup(
      first.notice.kind,
      members.map(({ record }) => subjectOf(record)),
      profileName,
      translate,
    );
  }

  private async show(id: string, members: Member[]): Promise<void> {
    const [first] = members;
    const { now, platform, settings } = this.world;
    const pending = members.filter(({ notice }) => notice.pending);
    if (!first || (pending.length === 0 && this.showing.get(id) === signature(members))) return;
    this.showing.set(id, signature(members));
    const wording = this.word(id, first, members);
    const { notifications } = platform.channels;
    try {
      // A group is announced once a burst. After that, and as its members are seen, only its count changes.
      const isAnnounced =
        pending.length === 0 || members.some(({ notice }) => !notice.pending && isInBurst(notice, now));
      const stayOnScreen = first.notice.kind === 'needs_you' && settings.alerts.keepAskOnScreen;
      if (isAnnounced) await notifications.amend(id, wording);
      else await withinTimeout(notifications.show(id, wording, { stayOnScreen }));
    } catch {
      // They stay pending, so the next worker tries again unless the browser lists them by then.
      for (const { notice } of pending) this.refused.add(notice);
    }
  }

  private sound(notice: Notice | undefined): void {
    const { now, platform, settings } = this.world;
    if (!notice || (this.sounded?.kind === notice.kind && Math.abs(now - this.sounded.at) < SOUND_GAP_MS)) return;
    this.sounded = { kind: notice.kind, at: now };
    platform.channels.playSound(notice.kind, settings.alerts.volume).catch(() => {});
  }

  /** One that was refused stays pending, but its sound has been played. */
  private markSent(members: Member[]): void {
    for (const { record, notice: sent } of members) {
      const notice = this.refused.has(sent) ? { ...sent, sound: false } : { ...sent, pending: false };
      if (notice.pending) this.refused.add(notice);
      this.world.threads.put({ ...record, ledger: { ...record.ledger, notice } });
    }
  }
}
