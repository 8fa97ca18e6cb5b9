/**
 * Writes the events of hooks and of `turnwatch report`: one short line each, appended to the session's file in a
 * single write, which cannot mix with another. A hook waits for this, so it imports no library.
 */
import { appendFileSync, existsSync, mkdirSync, rmSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { ID_PATTERN, MAX_TITLE_LENGTH } from '../../lib/messages/limits';
import { ASK_REASONS, FAILURE_REASONS } from '../../lib/model/vocabulary';
import { agentById } from '../../lib/providers/agents';
import { type EventRecord, eventFileName, NO_TITLES_FILE } from '../../lib/providers/shared/agent/event-log';
import { REPORT_EVENTS } from '../../lib/providers/shared/agent/report';
import type { ProcessId } from '../../lib/providers/shared/agent/system';
import { parseJson } from '../../lib/wire/json';
import { processTable } from './process-table';
import { namesIn, orUndefined, statOf } from './stat';
import { terminalVariables } from './terminal';

const KEPT_MS = 7 * 24 * 60 * 60_000;
/** Escaped, it must still fit in a file name. */
const MAX_SESSION_LENGTH = 80;
const SHELL = /^-?((ba|da|z|k|a|c|tc|fi)?sh|pwsh|turnwatch)$/;

const REASONS: Record<string, readonly string[]> = { ask: ASK_REASONS, fail: FAILURE_REASONS };

export interface Report {
  provider: string;
  session: string;
  event: string;
  reason?: string;
  title?: string;
  cwd?: string;
  /** The tool's own process, whose exit in mid-turn is then noticed. */
  pid?: number;
}

export function reportsFolder(eventsFolder: string): string {
  return join(eventsFolder, 'reports');
}

export function isProviderName(name: string): boolean {
  return /^[a-z0-9][\w.-]{0,39}$/i.test(name);
}

/** A first character of `~` or `@` would mark the thread as a tab's. */
function isSessionId(id: string): boolean {
  return ID_PATTERN.test(id) && id.length <= MAX_SESSION_LENGTH && !/^[~@]/.test(id);
}

function append(folder: string, session: string, record: Omit<EventRecord, 'at' | 'terminal'>): void {
  const line: EventRecord = { at: Date.now(), terminal: terminalVariables(process.env), ...record };
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  appendFileSync(join(folder, eventFileName(session)), `${JSON.stringify(line)}\n`, { mode: 0o600 });
}

/** The agent runs its hook through one or more shells. */
function callingAgent(): ProcessId | undefined {
  let caller = processTable.summary(process.ppid);
  while (caller && SHELL.test(caller.name)) caller = processTable.summary(caller.parentPid);
  return caller && caller.pid > 1 ? { pid: caller.pid, start: caller.start } : undefined;
}

/** Input that is not understood is dropped: a hook must not trouble its agent. */
export function recordHook(eventsFolder: string, provider: string, input: string): void {
  const setup = agentById(provider)?.setup;
  const picked = setup?.kind === 'hooks' ? setup.pick(parseJson(input)) : undefined;
  if (!picked || !isSessionId(picked.session)) return;
  const { session, cwd, event } = picked;
  append(join(eventsFolder, provider), session, { cwd, process: callingAgent(), event });
}

function problemWith({ provider, session, event, reason, pid }: Report): string | undefined {
  if (!isProviderName(provider)) return 'The provider must be 1 to 40 letters, digits, dots, dashes or underscores.';
  if (agentById(provider)) return `Turnwatch reads ${provider} by itself. Give the provider another name.`;
  if (!isSessionId(session)) {
    return `The session must be 1 to ${MAX_SESSION_LENGTH} ASCII characters with no spaces, and not start with ~ or @.`;
  }
  if (!REPORT_EVENTS.some((known) => known === event)) return `The event must be one of: ${REPORT_EVENTS.join(', ')}.`;
  if (reason !== undefined && !REASONS[event]) return 'Only ask and fail take a reason.';
  if (reason !== undefined && !REASONS[event]?.includes(reason)) {
    return `The reason for ${event} must be one of: ${REASONS[event]?.join(', ')}.`;
  }
  return pid === undefined || (Number.isInteger(pid) && pid > 0) ? undefined : 'The pid must be a positive integer.';
}

/** Throws an error that can be shown to the user. */
export function recordReport(eventsFolder: string, report: Report): void {
  const problem = problemWith(report);
  if (problem) throw new Error(problem);
  const { provider, session, event: kind, reason, cwd, pid } = report;
  const title = existsSync(join(eventsFolder, NO_TITLES_FILE)) ? undefined : report.title;
  append(join(reportsFolder(eventsFolder), provider), session, {
    cwd,
    process: pid === undefined ? undefined : { pid, start: processTable.summary(pid)?.start },
    event: { kind, reason, title: title?.slice(0, MAX_TITLE_LENGTH) },
  });
}

export function* eventFilesIn(folder: string): Generator<{ path: string; stats: Stats }> {
  for (const path of namesIn(folder).map((name) => join(folder, name))) {
    const stats = statOf(path);
    if (stats?.isDirectory()) yield* eventFilesIn(path);
    else if (stats && path.endsWith('.jsonl')) yield { path, stats };
  }
}

/** Deletes the files of sessions that have had no event for a week. */
export function pruneEvents(folder: string): void {
  for (const { path, stats } of eventFilesIn(folder)) {
    if (Date.now() - stats.mtimeMs > KEPT_MS) orUndefined(() => rmSync(path));
  }
}
