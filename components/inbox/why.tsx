import type { VNode } from 'preact';
import type { Explanation, Row, TimelineEntry } from '../../lib/messages/views';
import { useNow } from '../shared/clock';
import { ErrorText } from '../shared/controls';
import { stateText, t } from '../shared/text';
import { clockTime, duration, roughDuration } from '../shared/time';
import { useLive } from '../shared/use-live';
import { Report } from './report';
import { reveal } from './reveal';
import { sentencesFor } from './sentence';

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

function alertText({ withheld, notifiedAt, alertPending }: Explanation, { state }: Row): string | null {
  if (withheld === 'seen' && alertPending && state === 'waiting_for_user') return t('why_alert_if_left');
  if (withheld) return t(`withheld_${withheld}`);
  if (notifiedAt === null) return null;
  return alertPending ? t('why_alert_refused') : t('why_notified', clockTime(notifiedAt));
}

function entryText({ kind, reason, cause }: TimelineEntry): string {
  if (cause) return t(`break_${cause}`);
  return reason ? t('alert_headline', t(`evidence_${kind}`), t(`reason_${reason}`)) : t(`evidence_${kind}`);
}

function Timeline({ entries, now }: { entries: TimelineEntry[]; now: number }): VNode {
  return (
    <ol class="timeline" aria-label={t('why_timeline')}>
      {entries.map((entry, index) => (
        <li key={index} title={t(`confidence_${entry.confidence}`)}>
          <span>{entryText(entry)}</span>
          <span class="hint">{`${t(`source_${entry.source}`)} · ${t('ago', roughDuration(now - entry.at))}`}</span>
        </li>
      ))}
    </ol>
  );
}

function Sentences({ row, timeline }: { row: Row; timeline: TimelineEntry[] }): VNode {
  const sentences = sentencesFor(row, timeline).map((key) => t(key, row.providerName));
  return <p class="why-sentence">{sentences.join(' ')}</p>;
}

function Explained({ row }: { row: Row }): VNode {
  const { answer, failed } = useLive({ type: 'thread.explain', key: row.key });
  const now = useNow();
  if (!answer) return <ErrorText>{failed && t('error_general')}</ErrorText>;
  const { next, phase, stallAfterMs, timeline, pushed } = answer;
  return (
    <>
      <Sentences row={row} timeline={timeline} />
      <details ref={reveal} onToggle={({ currentTarget }) => reveal(currentTarget)}>
        <summary>{t('why_details')}</summary>
        <dl>
          <Fact name={t('why_evidence')}>{evidenceText(row, now)}</Fact>
          <Fact name={t('why_revoked')}>{t(`revoked_${row.state}`)}</Fact>
          <Fact name={t('why_silence')}>
            {phase && stallAfterMs !== null ? `${duration(stallAfterMs)} · ${t(`phase_${phase}`)}` : null}
          </Fact>
          <Fact name={t('why_next')}>{next && t('why_next_in', stateText(next), duration(next.at - now))}</Fact>
          <Fact name={t('why_alert')}>{alertText(answer, row)}</Fact>
          <Fact name={t('options_push')}>
            {pushed && t(pushed.ok ? 'why_pushed' : 'why_push_failed', clockTime(pushed.at))}
          </Fact>
          <Fact name={t('why_original_title')}>{row.title === row.originalTitle ? null : row.originalTitle}</Fact>
        </dl>
        {timeline.length > 0 && <Timeline entries={timeline} now={now} />}
        <Report threadKey={row.key} />
      </details>
    </>
  );
}

export function Why({ row }: { row: Row }): VNode {
  return (
    <div class="why" ref={reveal}>
      {row.placeholder ? <Sentences row={row} timeline={[]} /> : <Explained row={row} />}
      {row.needsReload && <p class="hint">{t('why_needs_reload')}</p>}
    </div>
  );
}
