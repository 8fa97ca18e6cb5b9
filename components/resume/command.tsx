import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Button, ErrorText } from '../shared/controls';
import { t } from '../shared/text';
import { useAttempt } from '../shared/use-attempt';
import './command.css';

/** A command for the user to run in a terminal. */
export function Command({ children: command }: { children: string }): VNode {
  const [attempt, error] = useAttempt();
  const [isCopied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(command);
    setCopied(true);
  }

  return (
    <div class="command">
      <code>{command}</code>
      <span role="status" class="hint">
        {isCopied && t('command_copied')}
      </span>
      <Button onClick={() => attempt(copy)}>{t('command_copy')}</Button>
      <ErrorText>{error}</ErrorText>
    </div>
  );
}
