import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { send } from '../../lib/messages/client';
import { Button, ErrorText } from '../shared/controls';
import { t } from '../shared/text';
import { useAttempt } from '../shared/use-attempt';
import { Card, Line } from './field';
import { Toggle } from './settings';

interface PrivacyProps {
  onDeleted(): void;
}

function DeleteData({ onDeleted }: PrivacyProps): VNode {
  const [step, setStep] = useState<'offered' | 'asking' | 'done'>('offered');
  const [attempt, error] = useAttempt();
  const asking = step === 'asking';
  async function deleteAll(): Promise<void> {
    await send({ type: 'data.delete' });
    setStep('done');
    onDeleted();
  }
  // The first button becomes "Cancel" in the same place, so a double click deletes nothing.
  return (
    <Line label={t(asking ? 'delete_question' : 'delete_all')} hint={t('delete_hint')}>
      <span class="hint" role="status">
        {step === 'done' && t('delete_done')}
      </span>
      {asking && (
        <Button look="danger" onClick={() => attempt(deleteAll)}>
          {t('delete_confirm')}
        </Button>
      )}
      <Button key="ask" look={asking ? undefined : 'danger'} onClick={() => setStep(asking ? 'offered' : 'asking')}>
        {t(asking ? 'cancel' : 'delete_all')}
      </Button>
      <ErrorText>{error}</ErrorText>
    </Line>
  );
}

export function Privacy({ onDeleted }: PrivacyProps): VNode {
  return (
    <Card hint={`${t('privacy_read')} ${t('privacy_kept')} ${t('privacy_sent')}`}>
      <Toggle path="titles" label={t('option_titles')} hint={t('option_titles_hint')} />
      <DeleteData onDeleted={onDeleted} />
    </Card>
  );
}
