import type { VNode } from 'preact';
import type { ProviderInfo } from '../../lib/messages/views';
import { Icon } from '../shared/icon';
import { ProviderMark } from '../shared/provider-mark';
import { providerById, providerName, unlistedProvider } from '../shared/providers';
import { t } from '../shared/text';
import { useInbox } from './context';
import type { FilterProps, Listed } from './filter';
import { countByState, type ShownState } from './summary';

const NEWS: ShownState[] = ['blocked', 'waiting_for_user', 'completed', 'went_quiet'];
/** With more chips than this, counting the projects', they are brief so as to fit on one line. Their tooltips have the rest. */
const MAX_FULL_CHIPS = 2;

interface ChipProps {
  provider: ProviderInfo;
  items: Listed[];
  full: boolean;
  pressed: boolean;
  onClick(): void;
}

function nameOf(state: ShownState): string {
  return state === 'went_quiet' ? t('alert_went_quiet') : t(`state_${state}`);
}

function Chip({ provider, items, full, pressed, onClick }: ChipProps): VNode {
  const present = countByState(items);
  // Even a brief chip counts what runs, so that a finished thread hides no running one.
  const drawn = present.filter(
    ({ state }, index) => index === 0 || state === 'running' || (full && NEWS.includes(state)),
  );
  const summary = [
    providerName(provider),
    ...present.map(({ state, count }) => t('tooltip_count', nameOf(state), count)),
  ];
  return (
    <button
      type="button"
      class="chip"
      aria-pressed={pressed}
      aria-label={summary.join(', ')}
      title={summary.join('\n')}
      onClick={onClick}
    >
      <ProviderMark provider={provider} />
      {full && providerName(provider)}
      {drawn.map(({ state, count, attention }) => (
        <span key={state} class="count" data-state={state} data-attention={attention}>
          <Icon name={state} />
          {count}
        </span>
      ))}
    </button>
  );
}

/** A mouse has only the one wheel. */
function scrollSideways({ currentTarget, deltaY }: WheelEvent): void {
  (currentTarget as Element).scrollBy({ left: deltaY });
}

type FiltersProps = FilterProps & { items: Listed[] };

function ProjectFilter({ items, filter, onFilter }: FiltersProps): VNode | null {
  const projects = [...new Set([filter.project, ...items.map((item) => item.project)])].filter((name) => name !== null);
  if (projects.length === 0) return null;
  return (
    <select
      class="chip"
      aria-label={t('filter_by_project')}
      data-chosen={filter.project !== null}
      value={filter.project ?? ''}
      onChange={(event) => onFilter({ ...filter, project: event.currentTarget.value || null })}
    >
      <option value="">{t('filter_all_projects')}</option>
      {projects
        .sort((a, b) => a.localeCompare(b))
        .map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
    </select>
  );
}

/** The summary by provider, each part of which filters the list. */
function ProviderFilter({ items, filter, onFilter }: FiltersProps): VNode {
  const { providers } = useInbox();
  const byProvider = Map.groupBy(items, (item) => item.provider);
  // The chosen provider stays when its last thread goes, or the filter could not be lifted.
  const ids = new Set([...byProvider.keys(), ...(filter.provider === null ? [] : [filter.provider])]);
  const unlisted = [...ids].filter((id) => !providerById(providers, id)).sort();
  const shown = [...providers.filter(({ id }) => ids.has(id)), ...unlisted.map(unlistedProvider)];
  const hasProjects = items.some((item) => item.project !== null);
  return (
    <fieldset class="chips" aria-label={t('filter_by_provider')} onWheel={scrollSideways}>
      {shown.map((provider) => (
        <Chip
          key={provider.id}
          provider={provider}
          items={byProvider.get(provider.id) ?? []}
          full={shown.length + Number(hasProjects) <= MAX_FULL_CHIPS}
          pressed={provider.id === filter.provider}
          onClick={() => onFilter({ ...filter, provider: provider.id === filter.provider ? null : provider.id })}
        />
      ))}
    </fieldset>
  );
}

export function Filters(props: FiltersProps): VNode {
  return (
    <div class="filters">
      <ProviderFilter {...props} />
      <ProjectFilter {...props} />
    </div>
  );
}
