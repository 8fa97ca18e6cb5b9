import type { Page } from '@playwright/test';
import { PAGE_EVENTS } from '../../../lib/messages/signals';

/** The page speaks to the relay as if it were our page script. */
export async function forge(page: Page, signals: unknown[], { provider = 'chatgpt', times = 1 } = {}) {
  const detail = JSON.stringify({ provider, signals });
  await page.evaluate(
    ({ name, detail, times }) => {
      for (let count = 0; count < times; count++) document.dispatchEvent(new CustomEvent(name, { detail }));
    },
    { name: PAGE_EVENTS.signals, detail, times },
  );
}
