/** The Test buttons of the options. */
import { wordAlert } from '../../alerts/wording';
import type { Refusal } from '../../messages/requests';
import type { Monitor } from '../monitor';
import type { ParsedRequest } from '../requests';

/** It runs outside the queue, since a server may take its time. */
export async function testChannel(
  monitor: Pick<Monitor, 'step' | 'settings' | 'pusher' | 'platform'>,
  { channel, kind }: ParsedRequest<'channel.test'>,
): Promise<Refusal | undefined> {
  const { profileName, alerts } = await monitor.step(() => monitor.settings.value);
  const { channels } = monitor.platform;
  const body = channels.translate('alert_test_body');
  const subject = { providerName: channels.translate('app_name'), title: body, account: null, incognito: false };
  const wording = wordAlert({ kind, reason: null }, subject, profileName, channels.translate);
  if (channel === 'sound') await channels.playSound(kind, alerts.volume);
  if (channel === 'notification') {
    // As a real ask does: on macOS, one that stays on screen needs a permission of its own.
    const stayOnScreen = kind === 'needs_you' && alerts.keepAskOnScreen;
    await channels.notifications.clear('test');
    await channels.notifications.show('test', wording, { stayOnScreen });
  }
  if (channel !== 'push') return undefined;
  const at = Date.now();
  const blank = { reason: null, threadId: null, threadTitle: null, url: null };
  const facts = { id: `test ${at}`, provider: 'turnwatch', profile: profileName || null, at };
  const result = await monitor.pusher.send({ ...wording, ...blank, ...facts, kind: 'test', state: 'inactive' });
  await monitor.step(() => monitor.pusher.recordResult(result));
  if (result.ok) return undefined;
  if (result.problem === 'permission') return { error: 'push has no address that the browser allows' };
  return { error: result.status === null ? 'push got no response' : `push got HTTP ${result.status}` };
}
