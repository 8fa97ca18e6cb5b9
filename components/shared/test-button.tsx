import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { send } from '../../lib/messages/client';
import type { Request } from '../../lib/messages/requests';
import { ErrorText } from './controls';
import { t } from './text';
import { useAttempt } from './use-attempt';

interface SendButtonProps {
  /** Resolves to whether to say that it was sent. */
  onSend(): Promise<boolean>;
  children: string;
}

/** Shows that it is sending, and ignores presses meanwhile. It is not `disabled`, which would drop the focus. */
export function SendButton({ onSend, children }: SendButtonProps): VNode {
  const [attempt, error] = useAttempt();
  const [status, setStatus] = useState<'test_sending' | 'test_sent' | null>(null);
  const isSending = useRef(false);

  async function run(): Promise<void> {
    isSending.current = true;
    setStatus('test_sending');
    let wasSent = false;
    try {
      wasSent = await onSend();
    } finally {
      isSending.current = false;
      setStatus(wasSent ? 'test_sent' : null);
    }
  }

  // A fast server answers between the two clicks of a double click.
  function press({ detail: clickCount }: MouseEvent): void {
    if (!isSending.current && clickCount < 2) void attempt(run);
  }

  return (
    <div class="cluster">
      <button type="button" class="button" aria-disabled={status === 'test_sending'} onClick={press}>
        {children}
      </button>
      <span class="hint" role="status">
        {status && t(status)}
      </span>
      <ErrorText>{error}</ErrorText>
    </div>
  );
}

type Test = Omit<Extract<Request, { type: 'channel.test' }>, 'type'>;

export function TestButton({ children, ...test }: Test & { children: string }): VNode {
  async function sendTest(): Promise<boolean> {
    await send({ type: 'channel.test', ...test });
    return true;
  }
  return <SendButton onSend={sendTest}>{children}</SendButton>;
}
