/** Knows which sessions' panes are in front. It asks the terminals only about sessions with news or attention. */
import { setTimeout as delay } from 'node:timers/promises';
import { type FrontSession, type SessionRef, type SessionUpdate, sessionKey } from '../../lib/messages/companion';
import type { Terminal } from '../watch/terminal';

const POLL_MS = 3000;

/** How long a slow terminal may hold up an alert. */
const NEWS_WAIT_MS = 150;

const NEWS = ['ask', 'complete', 'fail'];

export interface Terminals {
  terminalOf(session: SessionRef): Promise<Terminal | null>;
  /** For each terminal: null unless it is in front, and otherwise when the user was last there. */
  thereAt(terminals: Terminal[]): Promise<(number | null)[]>;
}

export class Presence {
  private attended: SessionRef[] = [];
  /** Finding a session's terminal can take several processes, so it is kept until the session changes. */
  private readonly found = new Map<string, Promise<Terminal | null>>();
  private front: FrontSession[] = [];
  private looks = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly terminals: Terminals,
    private readonly onChange: () => void,
  ) {}

  attend(sessions: SessionRef[]): void {
    this.attended = sessions;
    clearInterval(this.timer);
    if (sessions.length > 0) this.timer = setInterval(() => void this.poll(), POLL_MS).unref();
    void this.poll();
  }

  async inFront(updates: SessionUpdate[]): Promise<FrontSession[]> {
    for (const update of updates) this.found.delete(sessionKey(update));
    const withNews = updates.filter(({ live, signals }) => live && signals.some(({ kind }) => NEWS.includes(kind)));
    if (withNews.length > 0) await Promise.race([this.look([...this.attended, ...withNews]), delay(NEWS_WAIT_MS)]);
    return this.front;
  }

  private async poll(): Promise<void> {
    const before = JSON.stringify(this.front);
    await this.look(this.attended);
    if (JSON.stringify(this.front) !== before) this.onChange();
  }

  private terminalOf(session: SessionRef): Promise<Terminal | null> {
    const terminal = this.found.get(sessionKey(session)) ?? this.terminals.terminalOf(session).catch(() => null);
    this.found.set(sessionKey(session), terminal);
    return terminal;
  }

  private async look(sessions: SessionRef[]): Promise<void> {
    const look = ++this.looks;
    const distinct = new Map(sessions.map((session) => [sessionKey(session), session]));
    const all = await Promise.all(
      [...distinct.values()].map(async (session) => ({ session, terminal: await this.terminalOf(session) })),
    );
    const located = all.flatMap(({ session, terminal }) => (terminal ? [{ session, terminal }] : []));
    const times = await this.terminals.thereAt(located.map(({ terminal }) => terminal));
    if (look !== this.looks) return;
    this.front = located.flatMap(({ session: { provider, thread } }, index) => {
      const thereAt = times[index] ?? null;
      return thereAt === null ? [] : [{ provider, thread, thereAt }];
    });
  }
}
