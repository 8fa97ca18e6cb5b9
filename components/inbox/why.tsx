import type { VNode } from 'preact';
import browser from 'webextension-polyfill';
import type { Explanation, Row, TimelineEntry } from '../../lib/messages/views';
import { useNow } from '../shared/clock';
import { Button, ErrorText } from '../shared/controls';
import { stateText, t } from '../shared/text';
import { clockTime, duration, roughDuration } from '../shared/time';
import { useLive } from '../shared/use-live';
import { useInbox } from './context';
import { Report } from './report';
import { reveal } from './reveal';

function Fact({ name, children }: { name: string; children: string | null }): VNode | null {
  if (!children) return null;
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

function evidenceText({ source, confidence, activityAt }: Row, now: number): string {
  const age = activityAt !== null && t('ago', roughDuration(now - activityAt));
  return [t(`source_${source}`), t(`confidence_${confidence}`), age].filter(Boolean).join(' · ');
}

function alertText({ withheld, notifiedAt }: Explanation): string | null {
  if (withheld) return t(`withheld_${withheld}`);
  return notifiedAt === null ? null : t('why_notified', clockTime(notifiedAt));
}

function Timeline({ entries, now }: { entries: TimelineEntry[]; now: number }): VNode {
  return (
    <ol class="timeline" aria-label={t('why_timeline')}>
      {entries.map(({ kind, reason, source, confidence, at }, index) => (
        <li key={index} title={t(`confidence_${confidence}`)}>
          <span>
            {reason ? t('alert_headline', t(`evidence_${kind}`), t(`reason_${reason}`)) : t(`evidence_${kind}`)}
          </span>
          <span class="hint">{`${t(`source_${source}`)} · ${t('ago', roughDuration(now - at))}`}</span>
        </li>
      ))}
    </ol>
  );
}

function Explained({ row }: { row: Row }): VNode {
  const { answer, failed } = useLive({ type: 'thread.explain', key: row.key });
  const now = useNow();
  if (!answer) return <ErrorText>{failed && t('error_general')}</ErrorText>;
  const { next, phase, stallAfterMs, timeline } = answer;
  return (
    <>
      <dl>
        <Fact name={t('why_evidence')}>{evidenceText(row, now)}</Fact>
        <Fact name={t('why_revoked')}>{t(`revoked_${row.state}`)}</Fact>
        <Fact name={t('why_silence')}>
          {phase && stallAfterMs !== null ? `${duration(stallAfterMs)} · ${t(`phase_${phase}`)}` : null}
        </Fact>
        <Fact name={t('why_next')}>{next && t('why_next_in', stateText(next), duration(next.at - now))}</Fact>
        <Fact name={t('why_alert')}>{alertText(answer)}</Fact>
      </dl>
      {timeline.length > 0 && <Timeline entries={timeline} now={now} />}
      <Report threadKey={row.key} />
    </>
  );
}

export function Why({ row }: { row: Row }): VNode {
  const { attempt } = useInbox();
  const reload = (): Promise<unknown> => Promise.all(row.tabIds.map((tabId) => browser.tabs.reload(tabId)));
  return (
    <div class="why" ref={reveal}>
      {row.needsReload && (
        <p>
          {t('why_needs_reload')}{' '}
          <Button look="link" onClick={() => attempt(reload)}>
            {t('action_reload')}
          </Button>
        </p>
      )}
      {row.placeholder ? (
        <p>{t(row.reason === 'unsupported' ? 'why_unreadable' : 'why_placeholder')}</p>
      ) : (
        <Explained row={row} />
      )}
    </div>
  );
}
