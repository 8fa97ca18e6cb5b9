/** Serves one browser profile, from its `start` until its port closes. */
import {
  type Directions,
  type ExtensionMessage,
  type HostMessage,
  type SessionRef,
  sessionKey,
} from '../../lib/messages/companion';
import { parseAgentSignals } from '../../lib/messages/companion-schema';
import { agentById } from '../../lib/providers/agents';
import { type Machine, placesToWatch } from '../machine';
import { pastableCommand } from '../shell';
import { focusTerminal, returnCommand } from '../terminals/focus';
import { thereAt } from '../terminals/front';
import { runWith } from '../terminals/run';
import type { Terminal } from '../watch/terminal';
import { type Session, type Watcher, watchAgents } from '../watch/watch';
import { Outbox } from './outbox';
import { Presence } from './presence';

type Place = Pick<Session, 'cwd' | 'live'>;

export class Connection {
  /** Rejects if the agents cannot be watched. */
  readonly ready: Promise<void>;
  private readonly sessions = new Map<string, Place>();
  private readonly watcher: Watcher;
  private readonly outbox: Outbox;
  private readonly presence: Presence;

  constructor(
    private readonly machine: Machine,
    { connectedAt, since, openSessions, titles }: Extract<ExtensionMessage, { type: 'start' }>,
    private readonly send: (message: HostMessage) => void,
  ) {
    this.outbox = new Outbox(send, (updates) => this.presence.inFront(updates));
    this.presence = new Presence(
      { terminalOf: (session) => this.terminalOf(session), thereAt: (all) => thereAt(all, runWith(machine.env)) },
      () => this.outbox.commitSoon(),
    );
    this.watcher = watchAgents({
      ...placesToWatch(machine),
      connectedAt,
      since,
      openThreads: openSessions,
      onUpdate: ({ session: { provider, id: thread, cwd, live }, signals }) => {
        this.sessions.set(sessionKey({ provider, thread }), { cwd, live });
        const allowed = parseAgentSignals(thread, signals).filter(({ kind }) => titles || kind !== 'describe');
        this.outbox.add({ provider, thread, live, signals: allowed });
      },
    });
    this.ready = this.watcher.ready.then(() => this.outbox.open());
  }

  async handle(message: Exclude<ExtensionMessage, { type: 'start' }>): Promise<void> {
    switch (message.type) {
      case 'ack':
        return this.outbox.acknowledge(message.sequence);
      case 'attend':
        return this.presence.attend(message.sessions);
      case 'ping':
        return this.send({ type: 'pong', request: message.request });
      case 'focus':
        return this.send({ type: 'focused', request: message.request, succeeded: await this.focus(message.session) });
      case 'directions':
        return this.send({ type: 'directions', request: message.request, ...(await this.directions(message.session)) });
    }
  }

  private terminalOf({ provider, thread }: SessionRef): Promise<Terminal | null> {
    return this.watcher.terminalOf(provider, thread).catch(() => null);
  }

  private async focus(session: SessionRef): Promise<boolean> {
    const terminal = await this.terminalOf(session);
    const folder = this.sessions.get(sessionKey(session))?.cwd ?? null;
    return terminal !== null && focusTerminal(terminal, folder, runWith(this.machine.env));
  }

  /** For a session that ended before this host started, and so was not read. */
  private async lookUp(wanted: SessionRef): Promise<Place> {
    const key = sessionKey(wanted);
    const now = Date.now();
    let place: Place = { cwd: null, live: false };
    const watcher = watchAgents({
      ...placesToWatch(this.machine),
      connectedAt: now,
      since: now,
      openThreads: [wanted],
      onUpdate({ session }) {
        if (sessionKey({ provider: session.provider, thread: session.id }) === key) place = session;
      },
    });
    await watcher.ready.finally(() => watcher.close());
    this.sessions.set(key, place);
    return place;
  }

  private async directions(session: SessionRef): Promise<Directions> {
    const { platform, env } = this.machine;
    const { cwd: folder, live } = this.sessions.get(sessionKey(session)) ?? (await this.lookUp(session));
    const terminal = await this.terminalOf(session);
    const attach = terminal && (await returnCommand(terminal, runWith(env)));
    if (attach) return { folder, live, command: pastableCommand(attach, null, platform) };
    const resume = agentById(session.provider)?.resume(session.thread);
    return { folder, live, command: resume ? pastableCommand(resume, folder, platform) : null };
  }
}
