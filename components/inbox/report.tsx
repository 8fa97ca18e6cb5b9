import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { send } from '../../lib/messages/client';
import { Button } from '../shared/controls';
import { t } from '../shared/text';
import { useInbox } from './context';
import { reveal } from './reveal';

/** Shows the diagnostic report first, and copies exactly what was shown. */
export function Report({ threadKey }: { threadKey: string }): VNode {
  const { attempt } = useInbox();
  const [report, setReport] = useState<string | null>(null);
  const [copied, setCopied] = useState(false);

  async function toggle(): Promise<void> {
    setCopied(false);
    setReport(report === null ? (await send({ type: 'thread.report', key: threadKey })).report : null);
  }

  return (
    <div class="report">
      <Button look="link" onClick={() => attempt(toggle)}>
        {t(report === null ? 'report_show' : 'report_hide')}
      </Button>
      {report !== null && (
        <>
          <p class="hint">{t('report_hint')}</p>
          <textarea readOnly rows={8} aria-label={t('report_label')} value={report} />
          <div class="cluster" ref={reveal}>
            <Button
              look="primary"
              onClick={() => attempt(() => navigator.clipboard.writeText(report).then(() => setCopied(true)))}
            >
              {t('report_copy')}
            </Button>
            <span role="status">{copied && t('report_copied')}</span>
          </div>
        </>
      )}
    </div>
  );
}
