import type { Row, ThreadIdentity } from '../../lib/messages/views';
import type { Reason, State } from '../../lib/model/vocabulary';
import { hostOf, stateText } from '../shared/text';

export interface Filter {
  query: string;
  provider: string | null;
  project: string | null;
}

export interface FilterProps {
  filter: Filter;
  onFilter(filter: Filter): void;
}

export type Listed = ThreadIdentity & { state: State; reason: Reason | null } & Partial<
    Pick<Row, 'detail' | 'askingTool' | 'attention'>
  >;

/** Without case or accents. It also splits Hangul into letters, so a syllable matches while it is being typed. */
function fold(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();
}

function hasWords(item: Listed, words: string[]): boolean {
  const { title, originalTitle, project, providerName, site, account, askingTool } = item;
  const text = fold(
    [title, originalTitle, project, providerName, hostOf(site), account, stateText(item), askingTool].join(' '),
  );
  return words.every((word) => text.includes(word));
}

export function applyFilter<Item extends Listed>(items: Item[], { query, provider, project }: Filter): Item[] {
  const words = fold(query).split(/\s+/).filter(Boolean);
  return items
    .filter((item) => (!provider || item.provider === provider) && (!project || item.project === project))
    .filter((item) => words.length === 0 || hasWords(item, words));
}
