import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describeOutline } from './outline';
import { type ReadReport, readReport } from './read';
import { stateOf, timelineOf } from './timeline';

const FILE_PROBLEMS: Record<string, string> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };

function open(file: string): ReadReport {
  try {
    // npm runs a script in the project's root, wherever it was typed.
    return readReport(readFileSync(file === '-' ? 0 : resolve(process.env.INIT_CWD ?? '', file)));
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new Error(`Cannot replay ${file}: ${FILE_PROBLEMS[code] ?? message}.`);
  }
}

/** A stranger wrote the file, so it must not be able to steer the terminal. */
function print(line: string): void {
  console.log(line.replace(/\p{Cc}/gu, '?'));
}

export default function replay([file, ...others]: string[]): void {
  if (!file || others.length > 0) throw new Error('Usage: npm run replay -- FILE (or - for standard input)');
  const report = open(file);
  const timeline = timelineOf(report);
  print(`${report.provider}, Turnwatch ${report.versions.extension}, ${report.versions.browser}`);
  for (const { at, cause, state, remark } of timeline) {
    print(`${(at / 1000).toFixed(1).padStart(9)} s  ${cause.padEnd(30)}  ${state}${remark ? ` (${remark})` : ''}`);
  }
  for (const shape of report.unrecognised) print(`Not recognised: ${shape}`);
  if (report.level) print(`Level of the last turn sent: ${report.level}`);
  for (const line of describeOutline(report.outline)) print(line);
  const reported = stateOf(report.conclusion);
  print(
    reported === timeline.at(-1)?.state ? 'The replay ends as reported.' : `The report says otherwise: ${reported}`,
  );
}
