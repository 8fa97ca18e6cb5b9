/** Joins each thread's rollout with the daemon's feed, and each root thread with its sub-agents. */
import type { System } from '../shared/agent/system';
import type { AgentAsk, AgentTurn, SessionReader, SessionState } from '../shared/agent/types';
import { Feed } from './feed';
import { type PendingCall, Rollout } from './rollout';
import { findClient, inferAsk, isDaemon, type NamedThread } from './terminal';
import { createdAt, type Thread, ThreadFinder, ThreadNames } from './threads';
import { joinTurns, type ThreadTurn } from './turn';

const FEED_TIMEOUT_MS = 2000;
/** After this long, what the rollout has not said it will not say. */
const ROLLOUT_LAG_MS = 2500;
/** A process's start time is known only roughly. */
const START_SLACK_MS = 500;

function isOnDaemon({ runner }: Thread): boolean {
  return runner === undefined || (runner !== null && isDaemon(runner));
}

/** The daemon names itself after its first client, so this connects only once a thread shows that it has had one. */
function connect(system: System, threads: Thread[]): Feed | 'connecting' | undefined {
  if (!threads.some(isOnDaemon)) return undefined;
  const { client, state } = system.socket(
    `${system.folder}/app-server-control/app-server-control.sock`,
    () => new Feed(),
  );
  if (state === 'closed' || client.isRefused) return undefined;
  if (client.isInStep) return client;
  return system.hasPassed(client.startedAt + FEED_TIMEOUT_MS) ? undefined : 'connecting';
}

/** The process that ran the turn is gone, though another may have taken up the thread. */
function hasLostRunner({ runner }: Thread, turn: AgentTurn): boolean {
  return runner === null || (runner !== undefined && runner.startedAt > turn.activity.at + START_SLACK_MS);
}

function lifeOf(thread: Thread, turn: AgentTurn | undefined): SessionState['life'] {
  // Quitting records an end, so a turn that is still open has lost its process some other way.
  if (turn && !turn.end) return hasLostRunner(thread, turn) ? 'crashed' : 'alive';
  return thread.isLocked && thread.runner !== null ? 'alive' : 'quit';
}

class Sessions {
  readonly #finder = new ThreadFinder();
  /** When each call was first taken to be waiting, where no feed says so. */
  readonly #inferredAt = new WeakMap<PendingCall, number>();
  readonly #waitingAt = new WeakMap<AgentTurn, number>();

  readonly read: SessionReader = (system) => {
    const threads = this.#finder.find(system);
    const feed = connect(system, threads);
    const names = system.files.log(`${system.folder}/session_index.jsonl`, () => new ThreadNames()).reader.byId;
    const named = ({ id, cwd }: Thread): NamedThread => ({ id, cwd, name: names.get(id), createdAt: createdAt(id) });
    const roots = threads.filter(({ id, rootId, file }) => id === rootId && file);
    return roots.map((root) => ({
      id: root.id,
      read: (): SessionState | undefined => {
        if (feed === 'connecting' && isOnDaemon(root)) return undefined;
        const subAgents = threads.filter((thread) => thread.rootId === root.id && thread !== root);
        const state = this.#readSession(system, root, subAgents, feed === 'connecting' ? undefined : feed);
        const terminal = isOnDaemon(root)
          ? { findClient: () => findClient(system, named(root), roots.filter(isOnDaemon).map(named)) }
          : { process: root.runner ?? undefined };
        return { ...state, ...terminal, cwd: root.cwd, title: names.get(root.id) };
      },
    }));
  };

  #readSession(
    system: System,
    root: Thread,
    subAgents: Thread[],
    feed: Feed | undefined,
  ): Pick<SessionState, 'life' | 'turn' | 'unreadable'> {
    const own = this.#readThread(system, root, feed);
    if (!own.turn) return { life: lifeOf(root, undefined), turn: undefined, unreadable: own.unreadable };
    const { startedAt } = own.turn;
    const others = subAgents.flatMap((thread) => {
      const { turn } = this.#readThread(system, thread, feed);
      const isLeftOver = turn && !turn.end && turn.activity.at < startedAt && hasLostRunner(thread, turn);
      return turn && !isLeftOver ? [turn] : [];
    });
    const turn = joinTurns(own.turn, others);
    return { life: lifeOf(root, turn), turn, unreadable: own.unreadable };
  }

  #readThread(system: System, thread: Thread, feed: Feed | undefined): { turn?: ThreadTurn; unreadable?: boolean } {
    if (!thread.file) return {};
    const { reader, unreadable, modifiedAt } = system.files.log(thread.file, () => new Rollout());
    const { turn } = reader;
    if (!turn) return { unreadable: unreadable || reader.isForeign || modifiedAt === undefined };
    if (turn.end || hasLostRunner(thread, turn)) return { turn: { ...turn, waitingAt: this.#waitingAt.get(turn) } };

    const status = isOnDaemon(thread) ? feed?.threads.get(thread.id) : undefined;
    const calls = [...reader.pendingCalls.values()];
    const call = calls.find(({ needsUser }) => needsUser) ?? calls[0];
    const ask = status ? status.ask : call && this.#inferAsk(system, thread, call);
    if (ask) this.#waitingAt.set(turn, system.now);
    const idleAt = status && !status.isActive ? Math.max(status.at, turn.activity.at) : undefined;
    const isOver = idleAt !== undefined && !unreadable && system.hasPassed(idleAt + ROLLOUT_LAG_MS);
    return {
      turn: {
        ...turn,
        asks: ask ? [{ ...ask, tool: call?.tool }] : [],
        end: isOver ? { at: idleAt, outcome: undefined } : undefined,
        waitingAt: this.#waitingAt.get(turn),
      },
      unreadable,
    };
  }

  #inferAsk(system: System, thread: Thread, call: PendingCall): AgentAsk | undefined {
    const reason = inferAsk(system, thread.runner?.pid, call);
    if (!reason) {
      // It has been approved, and its command may end a moment before its output is recorded.
      if (this.#inferredAt.delete(call)) call.needsUser = false;
      return undefined;
    }
    const at = this.#inferredAt.get(call) ?? system.now;
    this.#inferredAt.set(call, at);
    return { reason, at };
  }
}

export function codexReader(): SessionReader {
  return new Sessions().read;
}
