/** The diagnostic report: all that `npm run replay` needs, with no text, title or real id, and no date. */
import type { Level, OutlineEntry } from '../../messages/signals';
import { type Clocks, shiftTimes } from '../../model/clocks';
import type { Confidence, Reason, Source, State } from '../../model/vocabulary';
import type { Clock } from '../clock';
import type { LogEntry } from '../evidence-log';
import type { ThreadRecord } from '../record';

export const REPORT_FORMAT = 1;

/** Times are milliseconds from a moment shortly before the first observation. */
export interface Report {
  turnwatchReport: typeof REPORT_FORMAT;
  provider: string;
  versions: { extension: string; browser: string };
  madeAt: number;
  conclusion: { state: State; reason: Reason | null; confidence: Confidence; source: Source };
  unrecognised: string[];
  clocks: Clocks;
  /** How the last turn that the user sent was read, and below the adapter, the traffic that followed the send. */
  level?: Level;
  outline?: OutlineEntry[];
  observations: LogEntry[];
}

function anonymised(log: LogEntry[], start: number): LogEntry[] {
  const names = new Map<string, string>();
  const rename = (id: string): string => names.get(id) ?? (names.set(id, `id${names.size + 1}`).get(id) as string);
  const relative = (time: number | undefined): number | undefined =>
    time === undefined ? time : Math.max(0, time - start);
  return log.map((observation) => {
    const copy = { ...observation, ids: observation.ids.map(rename), carrier: rename(observation.carrier) };
    if ('id' in copy && copy.id !== undefined) copy.id = rename(copy.id);
    if (copy.afterHandOff !== undefined) copy.afterHandOff = rename(copy.afterHandOff);
    if ('open' in copy) copy.open = copy.open.map(rename);
    if ('resetAt' in copy) copy.resetAt = relative(copy.resetAt);
    if ('expiresAt' in copy) copy.expiresAt = relative(copy.expiresAt);
    return {
      ...copy,
      at: copy.at - start,
      requestedAt: relative(copy.requestedAt),
      occurredAt: relative(copy.occurredAt),
    };
  });
}

/** One observation or request a line, so that a person can read it through before sharing it. */
function printed({ outline, observations, ...head }: Report): string {
  const list = (members: object[]): string =>
    `[\n${members.map((each) => `    ${JSON.stringify(each)}`).join(',\n')}\n  ]`;
  const fields = [
    ...Object.entries(head).map(([name, value]) => [name, JSON.stringify(value)]),
    ['outline', outline && list(outline)],
    ['observations', list(observations)],
  ];
  return `{\n${fields.flatMap(([name, json]) => (json ? `  "${name}": ${json}` : [])).join(',\n')}\n}`;
}

export function report(record: ThreadRecord, clock: Clock, versions: Report['versions']): string {
  const { state, reason, confidence, source } = clock.conclude(record);
  const start = Math.min(clock.now, ...record.log.map((observation) => observation.requestedAt ?? observation.at));
  const clocks = clock.clocksFor(record);
  const gaps = clocks.gaps.filter((gap) => (gap.endedAt ?? clock.now) >= start);
  return printed({
    turnwatchReport: REPORT_FORMAT,
    provider: record.provider,
    versions,
    madeAt: clock.now - start,
    conclusion: { state, reason, confidence, source },
    unrecognised: record.shapes,
    clocks: { ...clocks, gaps: shiftTimes(gaps, -start) },
    ...record.reading,
    observations: anonymised(record.log, start),
  });
}
