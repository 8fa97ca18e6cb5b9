/** A thread's latest observations. Ignored ones have limits of their own, so they never push out one that counted. */
import type { Observation } from '../model/observation';

/** `ignored` names the reason why the observation changed nothing. */
export type LogEntry = Observation & { ignored?: string };

const MAX_COUNTED = 60;
const MAX_IGNORED = 20;
const MAX_IGNORED_ALIKE = 3;

function isRoutine({ kind }: LogEntry): boolean {
  return kind === 'progress' || kind === 'busy';
}

/** A run of similar reports of work is kept as its first and its last. */
function withCounted(log: LogEntry[], entry: LogEntry): LogEntry[] {
  const counted = log.filter(({ ignored }) => !ignored);
  const isSimilar = (other: LogEntry | undefined): boolean =>
    other !== undefined && isRoutine(other) && other.source === entry.source && other.ids[0] === entry.ids[0];
  const last = counted.at(-1);
  const extendsRun = last?.kind === entry.kind && isSimilar(last) && isSimilar(counted.at(-2));
  const dropped = extendsRun ? last : counted.at(-MAX_COUNTED);
  return [...log.filter((other) => other !== dropped), entry];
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
  return entry.ignored ? withIgnored(log, entry) : withCounted(log, entry);
}
