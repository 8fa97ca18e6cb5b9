import type { FunctionComponent, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Snapshot } from '../../lib/messages/views';
import { ErrorText } from '../shared/controls';
import { type MessageKey, t } from '../shared/text';
import { useLive } from '../shared/use-live';
import { Agents } from './agents';
import { Alerts } from './alerts';
import { Browser } from './browser';
import { Clocks } from './clocks';
import { Privacy } from './privacy';
import { Push } from './push';
import { Sites } from './sites';
import { SettingsContext } from './use-setting';
import './options.css';

interface SectionProps {
  snapshot: Snapshot;
  onDeleted(): void;
}

const SECTIONS: { id: string; title: MessageKey; Body: FunctionComponent<SectionProps> }[] = [
  { id: 'sites', title: 'options_sites', Body: Sites },
  { id: 'agents', title: 'options_agents', Body: Agents },
  { id: 'alerts', title: 'options_alerts', Body: Alerts },
  { id: 'push', title: 'options_push', Body: Push },
  { id: 'browser', title: 'options_browser', Body: Browser },
  { id: 'clocks', title: 'options_clocks', Body: Clocks },
  { id: 'privacy', title: 'options_privacy', Body: Privacy },
];

function Sections({ snapshot }: { snapshot: Snapshot }): VNode {
  const storage = snapshot.notices.find((notice) => notice.kind === 'storage');
  // Deleting all data starts the other sections afresh, without what was typed in them.
  const [deletions, setDeletions] = useState(0);
  // The browser looked for the address's section before there was one.
  useEffect(() => {
    document.getElementById(location.hash.slice(1))?.scrollIntoView({ behavior: 'instant' });
  }, []);
  return (
    <SettingsContext.Provider value={snapshot.settings}>
      <ErrorText>{storage ? t(`storage_${storage.problem}`) : null}</ErrorText>
      {SECTIONS.map(({ id, title, Body }) => (
        <section key={id} id={id} aria-label={t(title)}>
          <h2>{t(title)}</h2>
          <Body
            key={id === 'privacy' ? 0 : deletions}
            snapshot={snapshot}
            onDeleted={() => setDeletions(deletions + 1)}
          />
        </section>
      ))}
    </SettingsContext.Provider>
  );
}

export function Options(): VNode {
  const { answer: snapshot, failed } = useLive({ type: 'snapshot' });
  return (
    <div class="options">
      <header>
        <h1>
          <img src="/icons/128.png" alt="" width="24" height="24" />
          {t('app_name')}
        </h1>
        <nav>
          {SECTIONS.map(({ id, title }) => (
            <a key={id} href={`#${id}`}>
              {t(title)}
            </a>
          ))}
        </nav>
        <p class="hint">{t('options_saved_hint')}</p>
      </header>
      <main>
        <ErrorText>{failed && t('error_unreachable')}</ErrorText>
        {snapshot && <Sections snapshot={snapshot} />}
      </main>
    </div>
  );
}
