/** Tells when one file, or one folder's list of names, may have changed. */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';

export class PathWatcher {
  readonly #path: string;
  readonly #onChange: () => void;
  #watcher: FSWatcher | undefined;
  #inode: number | undefined;

  constructor(path: string, onChange: () => void) {
    this.#path = resolve(path);
    this.#onChange = onChange;
  }

  /** A path that does not exist cannot be watched, so this is polled. */
  hasAppeared(): boolean {
    return this.#inode === undefined && existsSync(this.#path);
  }

  /** A watch follows an inode, so a path that was replaced needs a new one. */
  follow(inode: number | undefined): void {
    if (inode === this.#inode) return;
    this.close();
    this.#inode = inode;
    if (inode === undefined) return;
    // A folder may hold thousands of files, and none is to get a watch of its own.
    const ignored = (path: string): boolean => resolve(path) !== this.#path;
    this.#watcher = watch(this.#path, { ignored, ignoreInitial: true, depth: 0, atomic: false })
      // Unlike `change`, `raw` drops no event that comes within 50 ms of another.
      .on('raw', this.#onChange)
      .on('ready', this.#onChange)
      // With no watch, as when the system's limit is reached, the periodic scan still finds each change.
      .on('error', () => {});
  }

  close(): void {
    void this.#watcher?.close();
    this.#watcher = undefined;
  }
}
