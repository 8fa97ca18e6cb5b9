/** The agents in the user's terminals, as a source of threads. The companion reports them over a native port. */
import type { Presence } from '../../alerts/policy';
import type { LinkState, SessionRef } from '../../messages/companion';
import type { Notice, Row, Snapshot } from '../../messages/views';
import { isOpen } from '../../model/thread';
import { markThread } from '../../monitor/commands/marking';
import type { Monitor } from '../../monitor/monitor';
import { NO_ORIGIN, type ThreadRecord } from '../../monitor/record';
import type { RequestHandlers } from '../../monitor/requests';
import type { ThreadSource } from '../../monitor/source';
import { Link } from './link';
import type { CompanionPlatform } from './platform';
import type { CompanionPort, Transaction } from './port';
import { REPORTER, Receiver } from './receiver';
import { Sessions, sessionOf } from './sessions';

/** What a port was last told. */
interface Told {
  port: CompanionPort;
  titles: boolean;
  attended: string;
}

const isBroken = (link: LinkState): boolean => link !== 'off' && link !== 'connecting' && link !== 'connected';

function formatNotices(rows: Row[]): Notice[] {
  const unread = rows.filter(({ site, reason }) => site === NO_ORIGIN && reason === 'unsupported');
  return [...new Set(unread.map(({ provider }) => provider))].map((provider) => ({ kind: 'agent_format', provider }));
}

export class AgentSource implements ThreadSource {
  readonly handlers: RequestHandlers;
  private readonly link: Link;
  private readonly receiver: Receiver;
  private readonly sessions: Sessions;
  private told: Told | null = null;

  constructor(
    private readonly monitor: Monitor,
    private readonly platform: CompanionPlatform,
  ) {
    this.receiver = new Receiver(monitor);
    this.sessions = new Sessions(monitor, platform);
    this.link = new Link(platform, {
      onOpen: (port) => this.start(port),
      onTransaction: (transaction, port) => monitor.step(() => this.apply(transaction, port)),
      onChange: (state) => void monitor.step(() => this.linkChanged(state), monitor.platform.announceChange),
    });
    this.handlers = {
      'agents.check': () => this.link.check(),
      'agents.directions': async ({ provider, thread }) => {
        const port = await this.link.connectedPort();
        return { directions: (await port?.directions({ provider, thread })) ?? null };
      },
    };
  }

  /** Never true: the one reporter outlives every session, so it is a live process that keeps a thread listed. */
  isConnected(): boolean {
    return false;
  }

  isOpen(record: ThreadRecord): boolean {
    return this.sessions.isLive(record);
  }

  refreshPresence(records: ThreadRecord[]): Promise<void> {
    return this.sessions.refreshPresence(records);
  }

  presence(record: ThreadRecord): Presence | null {
    return this.sessions.presence(record);
  }

  async focus(key: string): Promise<boolean> {
    const record = this.monitor.threads.get(key);
    if (record?.origin !== NO_ORIGIN) return false;
    await markThread(this.monitor, key, 'seen');
    // Not awaited, since a terminal may take seconds and no other step could run meanwhile.
    void this.goTo(sessionOf(record));
    return true;
  }

  async reopen(): Promise<boolean> {
    return false;
  }

  async extendSnapshot(snapshot: Snapshot): Promise<Snapshot> {
    const link = this.link.state;
    const known = link === 'connected' ? this.link.agents : [];
    const agents = known.map((agent) => ({ ...agent, liveSessions: this.sessions.countLive(agent.id) }));
    const notices = [...snapshot.notices, ...formatNotices(snapshot.threads)];
    if (isBroken(link)) notices.push({ kind: 'companion', link });
    return { ...snapshot, notices, companion: { link, agents } };
  }

  onClockSetBack(): void {
    this.link.restart();
  }

  onSettled(): void {
    const { agents, titles } = this.monitor.settings.value;
    this.link.setEnabled(agents.enabled);
    const { told } = this;
    if (told?.port !== this.link.port) return;
    if (titles === told.titles) this.tellAttended(told);
    else this.link.restart();
  }

  private tellAttended(told: Told): void {
    const { threads } = this.monitor;
    const hasAttention = ({ key }: ThreadRecord): boolean =>
      (threads.assessments.get(key)?.attention ?? 'none') !== 'none';
    const sessions = threads
      .all()
      .filter((record) => this.isOpen(record) && hasAttention(record))
      .map(sessionOf);
    if (JSON.stringify(sessions) !== told.attended) told.port.send({ type: 'attend', sessions });
    told.attended = JSON.stringify(sessions);
  }

  private start(port: CompanionPort): Promise<void> {
    const { monitor } = this;
    return monitor.step(
      () => this.receiver.startingCursor(),
      (cursor) => {
        const { titles } = monitor.settings.value;
        const open = monitor.threads.carriedBy(REPORTER).filter(({ facts: { turn } }) => {
          return turn !== null && (isOpen(turn, monitor.clock.now) || turn.asks.length > 0);
        });
        port.send({ type: 'start', ...cursor, titles, openSessions: open.map(sessionOf) });
        this.told = { port, titles, attended: '[]' };
      },
    );
  }

  private async apply(transaction: Transaction, port: CompanionPort): Promise<void> {
    // The port was closed while this waited its turn, perhaps because the user deleted all data.
    if (port !== this.link.port) return;
    await this.receiver.apply(transaction);
    this.sessions.update(transaction);
  }

  private linkChanged(state: LinkState): void {
    if (state === 'connected' || state === 'connecting') return;
    const isUsersAct = state === 'off' || state === 'no_permission';
    this.monitor.ingest.breakTurns(REPORTER, isUsersAct ? 'left' : 'closed');
    this.sessions.clear();
  }

  private async goTo(session: SessionRef): Promise<void> {
    const port = await this.link.connectedPort();
    if (!(await port?.focus(session))) await this.platform.showDirections(session);
  }
}
