import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { RefusedError, send } from '../../lib/messages/client';
import type { Request } from '../../lib/messages/requests';
import { Button, ErrorText } from './controls';
import { t } from './text';
import { useAttempt } from './use-attempt';

type Test = Omit<Extract<Request, { type: 'channel.test' }>, 'type'>;

export function TestButton({ children, ...test }: Test & { children: string }): VNode {
  const [attempt, error] = useAttempt();
  const [sent, setSent] = useState(false);
  async function run(): Promise<void> {
    setSent(false);
    try {
      await send({ type: 'channel.test', ...test });
      setSent(test.channel !== 'sound');
    } catch (failure) {
      // A push that failed reaches the page in the snapshot, and is told there in the user's language.
      if (test.channel !== 'push' || !(failure instanceof RefusedError)) throw failure;
    }
  }
  return (
    <div class="cluster">
      <Button onClick={() => attempt(run)}>{children}</Button>
      <span class="hint" role="status">
        {sent && t('test_sent')}
      </span>
      <ErrorText>{error}</ErrorText>
    </div>
  );
}
