import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { Button } from './controls';
import { t } from './text';

function editShortcuts(): Promise<unknown> {
  return import.meta.env.FIREFOX
    ? browser.commands.openShortcutSettings()
    : browser.tabs.create({ url: 'chrome://extensions/shortcuts' });
}

/** The keys that the browser really bound to "next thread": the user may have changed them, or another extension won. */
export function NextThreadShortcut(): VNode {
  const [keys, setKeys] = useState('');
  useEffect(() => {
    async function read(): Promise<void> {
      const commands = await browser.commands.getAll();
      setKeys(commands.find(({ name }) => name === 'next-thread')?.shortcut || t('shortcut_unset'));
    }
    void read();
    addEventListener('focus', read);
    return () => removeEventListener('focus', read);
  }, []);
  return (
    <>
      <kbd>{keys}</kbd>
      <Button look="link" onClick={editShortcuts}>
        {t('shortcut_change')}
      </Button>
    </>
  );
}
