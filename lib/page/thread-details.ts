/** What is known about each thread beyond its state. This is the only text that leaves the page. */
import { MAX_THREADS_PER_TAB, MAX_TITLE_LENGTH } from '../messages/limits';
import { BoundedMap } from '../providers/shared/bounded';
import type { ThreadDetails } from '../providers/types';

export interface Details extends ThreadDetails {
  documentTitle?: string;
  /** The address at which this page showed the thread. */
  address?: string;
  askingTool?: { askId?: string; name: string };
}

function tidy(text: unknown): string | undefined {
  if (typeof text !== 'string') return undefined;
  const line = text
    .slice(0, 4 * MAX_TITLE_LENGTH)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  // Never end on half of a surrogate pair.
  return line.slice(0, MAX_TITLE_LENGTH).replace(/[\ud800-\udbff]$/, '') || undefined;
}

export class DetailsTable extends BoundedMap<string, Details> {
  /** It has room for every live thread, and as many again from a list. */
  constructor(isLive: (thread: string) => boolean) {
    super(2 * MAX_THREADS_PER_TAB, { isLive: (_, thread) => isLive(thread) });
  }

  /** True when something is new. */
  update(thread: string, details: Details): boolean {
    const isKnown = this.has(thread);
    const known = this.get(thread) ?? {};
    const toolName = tidy(details.askingTool?.name);
    const next: Details = {
      title: tidy(details.title) ?? known.title,
      documentTitle: tidy(details.documentTitle) ?? known.documentTitle,
      project: tidy(details.project) ?? known.project,
      temporary: details.temporary === true || known.temporary,
      path: details.path ?? known.path,
      address: details.address ?? known.address,
      askingTool: known.askingTool,
    };
    if (details.askingTool) next.askingTool = toolName ? { ...details.askingTool, name: toolName } : undefined;
    this.set(thread, next);
    return !isKnown || JSON.stringify(next) !== JSON.stringify(known);
  }

  rename(from: string, to: string): void {
    const details = this.get(to);
    this.set(to, this.get(from) ?? {});
    this.delete(from);
    if (details) this.update(to, details);
  }
}
