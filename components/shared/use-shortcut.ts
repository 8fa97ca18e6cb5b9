import { useEffect, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { t } from './text';

/** The keys that the browser really bound to "next thread": the user may have changed them, or another extension won. */
export function useNextThreadShortcut(): string {
  const [shortcut, setShortcut] = useState('');
  useEffect(() => {
    void browser.commands.getAll().then((commands) => {
      setShortcut(commands.find(({ name }) => name === 'next-thread')?.shortcut || t('shortcut_unset'));
    });
  }, []);
  return shortcut;
}
