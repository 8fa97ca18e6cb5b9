/**
 * Watches every agent. It keeps no state on disk and consumes nothing, so any number of watchers may run at once, and
 * each start reports the newest turn of each session again.
 */
import { join } from 'node:path';
import { createReaders } from '../../lib/providers/agents';
import { readReports } from '../../lib/providers/shared/agent/report';
import type { Environment } from '../../lib/providers/shared/agent/system';
import type { SessionReader } from '../../lib/providers/shared/agent/types';
import { isProviderName, pruneEvents, reportsFolder } from './events';
import { Scanner, type SessionUpdate } from './scanner';
import { namesIn } from './stat';
import type { Terminal } from './terminal';

export type { Session, SessionUpdate } from './scanner';

/** How often to look for folders and files that do not exist yet. */
const POLL_MS = 250;
const PRUNE_EVERY_MS = 6 * 60 * 60_000;
/** An event is dated a little before it is written, and reported a little after. */
const SINCE_SLACK_MS = 60_000;

export interface WatchOptions {
  home: string;
  env: Environment;
  /** Where the events of hooks, plugins and `report` wait. */
  eventsFolder: string;
  /** The receiver's first connection. What was over before it is history. */
  connectedAt: number;
  /** When the receiver last had everything. */
  since: number;
  /** The threads that the receiver holds as open. Each gets an update, even if its files are gone. */
  openThreads: { provider: string; thread: string }[];
  onUpdate(update: SessionUpdate): void;
}

export interface Watcher {
  /** What was there at the start has been reported. */
  ready: Promise<void>;
  /** Null unless the session is alive, and its terminal is known exactly. */
  terminalOf(provider: string, id: string): Promise<Terminal | null>;
  close(): void;
}

export function watchAgents(options: WatchOptions): Watcher {
  const { home, env, eventsFolder, connectedAt, since, openThreads, onUpdate } = options;
  const historyBefore = Math.max(connectedAt, since - SINCE_SLACK_MS);
  const scanners = new Map<string, Scanner>();

  function scan(provider: string, read: SessionReader, folder: string, events: string): void {
    const openSessions = openThreads.filter((open) => open.provider === provider).map((open) => open.thread);
    const times = { connectedAt, since, historyBefore };
    scanners.set(
      provider,
      new Scanner({ provider, read, folder, eventsFolder: events, env, openSessions, onUpdate, ...times }),
    );
  }

  function scanReporters(names: string[]): void {
    for (const name of names) {
      const folder = join(reportsFolder(eventsFolder), name);
      if (!scanners.has(name) && isProviderName(name)) scan(name, readReports, folder, folder);
    }
  }

  function poll(): void {
    scanReporters(namesIn(reportsFolder(eventsFolder)));
    for (const scanner of scanners.values()) scanner.poll();
  }

  pruneEvents(eventsFolder);
  for (const [agent, read] of createReaders()) {
    scan(agent.id, read, agent.folder(home, env), join(eventsFolder, agent.id));
  }
  scanReporters([...namesIn(reportsFolder(eventsFolder)), ...openThreads.map((open) => open.provider)]);
  const timers = [setInterval(poll, POLL_MS), setInterval(() => pruneEvents(eventsFolder), PRUNE_EVERY_MS)];

  return {
    ready: Promise.all([...scanners.values()].map((scanner) => scanner.ready)).then(() => {}),
    terminalOf: async (provider, id) => scanners.get(provider)?.terminalOf(id) ?? null,
    close(): void {
      timers.forEach(clearInterval);
      for (const scanner of scanners.values()) scanner.close();
    },
  };
}
