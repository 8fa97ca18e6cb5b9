/** The agents' rows, concluded here by the same model as in the extension. */
import { basename } from 'node:path';
import { sessionKey } from '../../lib/messages/companion';
import { parseAgentSignals } from '../../lib/messages/companion-schema';
import { DEFAULT_DURATIONS } from '../../lib/model/clocks';
import { type Conclusion, conclude } from '../../lib/model/conclude';
import { reduce } from '../../lib/model/reduce';
import { EMPTY_THREAD, type Thread } from '../../lib/model/thread';
import { ATTENTIONS } from '../../lib/model/vocabulary';
import { agentById } from '../../lib/providers/agents';
import { type Machine, placesToWatch } from '../machine';
import { print, printable, printJson } from '../output';
import { watchAgents } from '../watch/watch';

interface SessionStatus {
  provider: string;
  threadId: string;
  title: string | null;
  folder: string | null;
  live: boolean;
  facts: Thread;
}

type Row = Omit<SessionStatus, 'facts'> &
  Pick<Conclusion, 'state' | 'reason' | 'confidence' | 'attention' | 'source' | 'turnId' | 'activityAt' | 'since'> & {
    project: string | null;
    url: null;
  };

/** The longest that any state lasts. */
const LOOK_BACK_MS = Math.max(...Object.values(DEFAULT_DURATIONS.expireAfterMs));

async function readSessions(machine: Machine): Promise<SessionStatus[]> {
  const sessions = new Map<string, SessionStatus>();
  const watcher = watchAgents({
    ...placesToWatch(machine),
    connectedAt: 0,
    since: Date.now() - LOOK_BACK_MS,
    openThreads: [],
    onUpdate({ session: { provider, id: thread, cwd, live }, signals }) {
      const key = sessionKey({ provider, thread });
      let { title = null, facts = EMPTY_THREAD } = sessions.get(key) ?? {};
      for (const signal of parseAgentSignals(thread, signals)) {
        if (signal.kind === 'describe') {
          title = signal.title ?? title;
        } else {
          const dated = signal.at <= Date.now() ? {} : { at: Date.now(), undated: true };
          facts = reduce(facts, { ...signal, ...dated, carrier: 'companion' });
        }
      }
      sessions.set(key, { provider, threadId: thread, title, folder: cwd, live, facts });
    },
  });
  await watcher.ready.finally(() => watcher.close());
  return [...sessions.values()];
}

function rowOf({ facts, ...session }: SessionStatus): Row {
  const conclusion = conclude(facts, Date.now(), { ...DEFAULT_DURATIONS, gaps: [] });
  const { state, reason, confidence, attention, source, turnId, activityAt, since } = conclusion;
  const project = session.folder && basename(session.folder);
  return { ...session, project, url: null, state, reason, confidence, attention, source, turnId, activityAt, since };
}

function byUrgency(a: Row, b: Row): number {
  return (
    ATTENTIONS.indexOf(b.attention) - ATTENTIONS.indexOf(a.attention) ||
    Number(b.state === 'running') - Number(a.state === 'running') ||
    (b.activityAt ?? 0) - (a.activityAt ?? 0)
  );
}

function elapsed(since: number | null): string {
  if (since === null) return '';
  const seconds = Math.max(0, Math.floor((Date.now() - since) / 1000));
  if (seconds < 60) return `${seconds} s`;
  return seconds < 3600 ? `${Math.floor(seconds / 60)} min` : `${Math.floor(seconds / 3600)} h`;
}

function cellsOf({ state, reason, since, provider, project, title, threadId }: Row): string[] {
  const name = agentById(provider)?.name ?? provider;
  return [reason ? `${state}: ${reason}` : state, elapsed(since), name, project ?? '', title ?? threadId].map(
    printable,
  );
}

function printTable(rows: Row[]): void {
  const table = [['STATE', 'FOR', 'AGENT', 'PROJECT', 'SESSION'], ...rows.map(cellsOf)];
  const widths = table.reduce<number[]>(
    (most, cells) => cells.map((cell, at) => Math.max(cell.length, most[at] ?? 0)),
    [],
  );
  for (const cells of table)
    print(
      cells
        .map((cell, at) => cell.padEnd(widths[at] ?? 0))
        .join('  ')
        .trimEnd(),
    );
}

export async function status(machine: Machine, { json }: { json?: boolean }): Promise<void> {
  const rows = (await readSessions(machine)).map(rowOf).sort(byUrgency);
  if (json) printJson({ threads: rows });
  else if (rows.length > 0) printTable(rows);
  else print('No agent is running, and none has worked in the last day.');
}
