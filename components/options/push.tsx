import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { RefusedError, send } from '../../lib/messages/client';
import type { Snapshot } from '../../lib/messages/views';
import type { PushDestination } from '../../lib/settings/push';
import type { PublicSettings } from '../../lib/settings/settings';
import { hostPattern } from '../../lib/settings/site-address';
import { Button, ErrorText } from '../shared/controls';
import { requestPushAccess, usePushTrouble } from '../shared/push-failure';
import { SendButton } from '../shared/test-button';
import { t } from '../shared/text';
import { useAttempt } from '../shared/use-attempt';
import { Duration } from './duration';
import { Card, Line } from './field';
import { Form } from './form';
import { blankDraft, type Fault, findFault, toPatch } from './push-draft';
import { PushFields } from './push-fields';
import { Toggle } from './settings';
import { saveSetting } from './use-setting';

/** This form cannot save itself as the tab closes, so the browser asks whether to leave. */
function useLeaveWarning(isUnsaved: boolean): void {
  useEffect(() => {
    if (!isUnsaved) return;
    const warn = (event: Event): void => event.preventDefault();
    window.addEventListener('beforeunload', warn);
    return () => window.removeEventListener('beforeunload', warn);
  }, [isUnsaved]);
}

/** A push that fails is told by `Trouble`, in the user's language. */
async function sendTestPush(): Promise<boolean> {
  try {
    await send({ type: 'channel.test', channel: 'push' });
    return true;
  } catch (failure) {
    if (failure instanceof RefusedError) return false;
    throw failure;
  }
}

/** Saved as a whole, by a button, since the browser asks for the host only on a gesture. */
function Destination({ saved }: { saved: PublicSettings['push'] }): VNode {
  const [edited, setEdited] = useState<PushDestination | null>(null);
  const [fault, setFault] = useState<Fault | null>(null);
  const [editCount, setEditCount] = useState(0);
  const [attempt, error] = useAttempt();
  const draft = edited ?? blankDraft(saved);
  const isOn = saved.channel !== 'off';
  const isUnsaved =
    JSON.stringify(draft) !== JSON.stringify(blankDraft(saved, draft.service)) || draft.service !== saved.service;
  useLeaveWarning(isUnsaved);

  function edit(next: PushDestination): void {
    setEdited(next);
    setFault(null);
    setEditCount(editCount + 1);
  }

  async function save(): Promise<boolean> {
    const found = findFault(draft, saved);
    setFault(found);
    if (found) return false;
    const patch = toPatch(draft, saved);
    await requestPushAccess(hostPattern(new URL(patch.url ?? saved.url).origin));
    await saveSetting('push', patch);
    setEdited((last) => (last === edited ? null : last));
    return true;
  }

  const savedHint = isOn ? `${t(`channel_${saved.service}`)} · ${saved.url}` : t('push_off_hint');
  return (
    <Form onSubmit={() => attempt(save)}>
      <PushFields
        draft={draft}
        saved={saved}
        fault={fault}
        onEdit={edit}
        onRemoveToken={() => attempt(() => saveSetting('push.token', ''))}
      />
      <Line label={t(isOn ? 'push_on' : 'push_off')} hint={savedHint}>
        <span class="hint" role="status">
          {isUnsaved && t('push_unsaved')}
        </span>
        {isOn && <Button onClick={() => attempt(() => saveSetting('push.channel', 'off'))}>{t('turn_off')}</Button>}
        <Button look="primary">{t(isOn ? 'save' : 'turn_on')}</Button>
      </Line>
      <ErrorText>{error}</ErrorText>
      <Line label={t('option_test')} hint={t('push_test_hint')}>
        {/* The key clears a "Sent" that was about other values. */}
        <SendButton key={editCount} onSend={async () => (await save()) && sendTestPush()}>
          {t('test_push')}
        </SendButton>
      </Line>
    </Form>
  );
}

function Trouble({ snapshot }: { snapshot: Snapshot }): VNode | null {
  const trouble = usePushTrouble(snapshot);
  const [attempt, error] = useAttempt();
  if (!trouble) return null;
  const { text, grant } = trouble;
  return (
    <div class="field">
      <div class="field-text">
        <ErrorText>{text}</ErrorText>
        <ErrorText>{error}</ErrorText>
      </div>
      {grant && <Button onClick={() => attempt(grant)}>{t('site_grant')}</Button>}
    </div>
  );
}

export function Push({ snapshot }: { snapshot: Snapshot }): VNode {
  return (
    <Card hint={t('push_hint')}>
      <Destination saved={snapshot.settings.push} />
      <Trouble snapshot={snapshot} />
      <Duration path="push.afterMs" label={t('push_after')} />
      <Toggle path="push.titles" label={t('push_titles')} />
    </Card>
  );
}
