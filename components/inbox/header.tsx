import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { useNow } from '../shared/clock';
import { Icon, IconButton } from '../shared/icon';
import { isPaused, pauseRequest } from '../shared/pause';
import { t } from '../shared/text';
import { useInbox } from './context';
import { closePopup, openPanel, type Surface } from './surface';

const TABS = ['inbox', 'history'] as const;
export type Tab = (typeof TABS)[number];

interface HeaderProps {
  surface: Surface;
  tab: Tab;
  query: string;
  pausedUntil: number | null;
  onTab(tab: Tab): void;
  onQuery(query: string): void;
}

function PauseButton({ until }: { until: number | null }): VNode {
  const { act } = useInbox();
  const paused = isPaused(until, useNow());
  const label = t(paused ? 'pause_end' : 'pause_start');
  return <IconButton icon={paused ? 'play' : 'pause'} label={label} onClick={() => act(pauseRequest(!paused))} />;
}

export function Header({ surface, tab, query, pausedUntil, onTab, onQuery }: HeaderProps): VNode {
  const { attempt } = useInbox();
  const search = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => search.current?.focus(), []);
  const leaveFor = (open: () => Promise<void>) => () => attempt(() => open().then(closePopup));

  return (
    <header>
      <h1 class="visually-hidden">{t('app_name')}</h1>
      <nav class="tabs">
        {TABS.map((name) => (
          <button key={name} type="button" aria-pressed={name === tab} onClick={() => onTab(name)}>
            {t(`tab_${name}`)}
          </button>
        ))}
      </nav>
      <label class="search">
        <Icon name="search" />
        <input
          ref={search}
          type="search"
          aria-label={t('search')}
          placeholder={t('search')}
          value={query}
          onInput={(event) => onQuery(event.currentTarget.value)}
        />
      </label>
      <PauseButton until={pausedUntil} />
      {surface === 'popup' && <IconButton icon="panel" label={t('open_panel')} onClick={leaveFor(openPanel)} />}
      <IconButton icon="settings" label={t('options')} onClick={leaveFor(() => browser.runtime.openOptionsPage())} />
    </header>
  );
}
