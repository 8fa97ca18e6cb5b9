import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { send } from '../../lib/messages/client';
import type { Snapshot } from '../../lib/messages/views';
import { ErrorText } from '../shared/controls';
import { t } from '../shared/text';
import { useAttempt } from '../shared/use-attempt';
import { useLive } from '../shared/use-live';
import { InboxContext, type InboxTools } from './context';
import { NothingYet } from './empty';
import { applyFilter, type Filter, type FilterProps } from './filter';
import { Filters } from './filters';
import { Header, type Tab } from './header';
import { History } from './history';
import { handleKey } from './keys';
import { Notices } from './notices';
import { closePopup, type Surface } from './surface';
import { ThreadList } from './thread-list';
import { UndoBar } from './undo-bar';
import { WatchSite } from './watch-site';
import './inbox.css';
import './row.css';
import './why.css';

function Threads({ snapshot: { threads, sites }, filter, onFilter }: FilterProps & { snapshot: Snapshot }): VNode {
  if (threads.length === 0) return <NothingYet sites={sites} />;
  const rows = applyFilter(threads, filter);
  return (
    <>
      <Filters items={threads} filter={filter} onFilter={onFilter} />
      <ThreadList key={JSON.stringify(filter)} rows={rows} filtered={rows.length < threads.length} />
    </>
  );
}

/** The popup and the side panel. Whatever comes and goes by itself sits below the list, where it moves no row. */
export function Inbox({ surface }: { surface: Surface }): VNode {
  const { answer: snapshot, failed } = useLive({ type: 'snapshot' });
  const [tab, setTab] = useState<Tab>('inbox');
  const [filter, setFilter] = useState<Filter>({ query: '', provider: null, project: null });
  const [attempt, error] = useAttempt();

  useEffect(() => {
    document.addEventListener('keydown', handleKey);
    return () => document.removeEventListener('keydown', handleKey);
  }, []);

  const providers = snapshot?.providers ?? [];
  // A new value draws every row again, and each snapshot brings a new copy of the same providers.
  const tools = useMemo<InboxTools>(
    () => ({
      providers,
      attempt,
      act: (request) => attempt(() => send(request)),
      open: (key) => attempt(() => send({ type: 'thread.open', key }).then(closePopup)),
    }),
    [JSON.stringify(providers)],
  );

  return (
    <InboxContext.Provider value={tools}>
      <div class="inbox" data-surface={surface}>
        <Header
          surface={surface}
          tab={tab}
          onTab={setTab}
          query={filter.query}
          onQuery={(query) => setFilter({ ...filter, query })}
          pausedUntil={snapshot?.settings.alerts.pausedUntil ?? null}
        />
        <main>
          {snapshot && tab === 'inbox' && <Threads snapshot={snapshot} filter={filter} onFilter={setFilter} />}
          {snapshot && tab === 'history' && (
            <History key={snapshot.erasedAt} rows={snapshot.threads} filter={filter} onFilter={setFilter} />
          )}
        </main>
        <footer>
          <ErrorText>{failed ? t('error_unreachable') : error}</ErrorText>
          {snapshot?.undo && <UndoBar undo={snapshot.undo} />}
          {snapshot && surface === 'popup' && <WatchSite snapshot={snapshot} />}
          {snapshot && <Notices snapshot={snapshot} />}
        </footer>
      </div>
    </InboxContext.Provider>
  );
}
