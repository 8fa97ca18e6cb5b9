import type { ThreadIdentity } from '../../lib/messages/views';
import type { Reason, State } from '../../lib/model/vocabulary';
import { hostOf, stateText } from '../shared/text';

export interface Filter {
  query: string;
  provider: string | null;
}

export interface FilterProps {
  filter: Filter;
  onFilter(filter: Filter): void;
}

export type Listed = ThreadIdentity & { state: State; reason: Reason | null };

/** Without case or accents. It also splits Hangul into letters, so a syllable matches while it is being typed. */
function fold(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();
}

function hasWords(item: Listed, words: string[]): boolean {
  const text = fold([item.title, item.providerName, hostOf(item.site), item.account, stateText(item)].join(' '));
  return words.every((word) => text.includes(word));
}

export function applyFilter<Item extends Listed>(items: Item[], { query, provider }: Filter): Item[] {
  const words = fold(query).split(/\s+/).filter(Boolean);
  return items.filter((item) => (!provider || item.provider === provider) && (!words.length || hasWords(item, words)));
}
