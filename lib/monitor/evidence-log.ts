/** A thread's latest observations. Ignored ones have limits of their own, so they never push out one that counted. */
import type { Observation } from '../model/observation';

/** `ignored` names the reason why the observation changed nothing. */
export type LogEntry = Observation & { ignored?: string };

const MAX_COUNTED = 60;
const MAX_IGNORED = 20;
const MAX_IGNORED_ALIKE = 3;
const MAX_ANSWERED_ASKS = 3;
const NAMING_IDS = 2;
const MAX_CLAIMED_IDS = 6;

function isRoutine({ kind }: LogEntry): boolean {
  return kind === 'progress' || kind === 'busy';
}

/** The first ids name the turn. The others matter to a replay only where the turn first claims them. */
export function withoutKnownIds(observation: Observation, known: string[]): Observation {
  const ids = observation.ids.filter((id, index) => index < NAMING_IDS || !known.includes(id));
  return { ...observation, ids };
}

/** A run of similar reports of work is kept as its first, and the last of each kind with the newest ids. */
function withCounted(log: LogEntry[], entry: LogEntry): LogEntry[] {
  const counted = log.filter(({ ignored }) => !ignored);
  const isSimilar = (other: LogEntry): boolean =>
    isRoutine(other) && other.source === entry.source && other.ids[0] === entry.ids[0];
  const run = counted.slice(counted.findLastIndex((other) => !isSimilar(other)) + 1);
  const replaced = run.slice(1).findLast(({ kind }) => kind === entry.kind);
  if (!replaced) return [...log.filter((other) => other !== counted.at(-MAX_COUNTED)), entry];
  const claimed = [...replaced.ids.slice(NAMING_IDS), ...entry.ids.slice(NAMING_IDS)].slice(-MAX_CLAIMED_IDS);
  const ids = [...new Set([...entry.ids.slice(0, NAMING_IDS), ...claimed])];
  return [...log.filter((other) => other !== replaced), { ...entry, ids }];
}

/** An agent may ask before each of thousands of tool calls. The oldest answered ask goes, with the work after it. */
function withFewAnsweredAsks(log: LogEntry[]): LogEntry[] {
  const answers = log.filter((entry) => entry.kind === 'answer' && entry.id !== undefined && !entry.ignored);
  const [oldest] = answers;
  if (oldest?.kind !== 'answer' || answers.length <= MAX_ANSWERED_ASKS) return log;
  const later = log.slice(log.indexOf(oldest) + 1);
  const work = later.slice(
    0,
    later.findIndex((entry) => !isRoutine(entry)),
  );
  return log.filter((entry) => !('id' in entry && entry.id === oldest.id) && !work.includes(entry));
}

/**
 * Each new entry costs a write. So a repeat is left out, and an entry displaces another only if something has counted
 * since that one: a page that keeps sending what is ignored soon causes no more writes.
 */
function withIgnored(log: LogEntry[], entry: LogEntry): LogEntry[] {
  const ignored = log.filter((other) => other.ignored);
  const alike = ignored.filter(
    (other) => other.ignored === entry.ignored && other.kind === entry.kind && other.source === entry.source,
  );
  const lastCounted = log.findLastIndex((other) => !other.ignored);
  const isRecent = (other: LogEntry): boolean => log.indexOf(other) > lastCounted;
  const isRepeat = alike.some((other) => isRoutine(entry) || (isRecent(other) && other.ids[0] === entry.ids[0]));
  const dropped = alike.at(-MAX_IGNORED_ALIKE) ?? ignored.at(-MAX_IGNORED);
  if (isRepeat || (dropped && isRecent(dropped))) return log;
  return [...log.filter((other) => other !== dropped), entry];
}

/** The same log comes back when the entry is left out. */
export function withLogEntry(log: LogEntry[], entry: LogEntry): LogEntry[] {
  return entry.ignored ? withIgnored(log, entry) : withFewAnsweredAsks(withCounted(log, entry));
}
