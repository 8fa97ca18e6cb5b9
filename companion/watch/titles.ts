/** With titles switched off in the extension, none is kept in the event files either. */
import { closeSync, existsSync, futimesSync, openSync, readFileSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { NO_TITLES_FILE } from '../../lib/providers/shared/agent/event-log';
import { eventFilesIn } from './events';
import { orUndefined } from './stat';

const TITLE = /(?<="title":")(?:[^"\\\n]|\\.)+/g;

/** Each is overwritten with spaces where it stands, since an agent may be appending to the file. */
function blankTitles(path: string, modifiedAt: Date): void {
  const file = openSync(path, 'r+');
  try {
    // In Latin-1 a character is a byte, so an index is a position.
    for (const { 0: title, index } of readFileSync(file, 'latin1').matchAll(TITLE)) {
      writeSync(file, ' '.repeat(title.length), index);
    }
    futimesSync(file, modifiedAt, modifiedAt);
  } finally {
    closeSync(file);
  }
}

/** A file that cannot be written is no reason to stop watching. */
export function allowTitles(eventsFolder: string, isAllowed: boolean): void {
  const marker = join(eventsFolder, NO_TITLES_FILE);
  if (isAllowed) {
    orUndefined(() => rmSync(marker, { force: true }));
  } else if (!existsSync(marker)) {
    orUndefined(() => writeFileSync(marker, '', { mode: 0o600 }));
    for (const { path, stats } of eventFilesIn(eventsFolder)) orUndefined(() => blankTitles(path, stats.mtime));
  }
}
