/** A background tab on the extension's origin, through which tests reach its APIs and hear from the recorder. */
import { readFile } from 'node:fs/promises';
import type { BrowserContext, CDPSession, Page } from '@playwright/test';
import type { Browser as Extension } from 'wxt/browser';

declare global {
  const chrome: typeof Extension;
  /** Only in the control page: see `control.js`. */
  const harness: {
    /** Wakes the worker and returns what it has created since it last started, after carrying out the order. */
    callRecorder(order?: RecorderOrder): Promise<Notification[]>;
    hung(): Promise<void>;
    settle(tabId: number): Promise<void>;
  };
}

export interface RecorderOrder {
  /** The id of a notification. */
  click?: string;
  /** Where the worker stops, at its next notification, to wait for its death. */
  hang?: 'before notifying' | 'after notifying';
  shiftClock?: number;
}

export interface Notification {
  id: string;
  title: string;
  message: string;
  contextMessage?: string;
  silent?: boolean;
  requireInteraction?: boolean;
  at: number;
  /** Unique to one call of `notifications.create`. */
  serial: string;
}

/** One of the plain scripts beside this file, which run in the browser as they are. */
export function readScript(name: string): Promise<string> {
  return readFile(new URL(name, import.meta.url), 'utf8');
}

/** `open` is given an address by which its new tab is told from any other that opens meanwhile. */
export async function newTab<Result>(context: BrowserContext, open: (url: string) => Promise<Result>) {
  const url = `about:blank#${crypto.randomUUID()}`;
  const found = new Promise<Page>((resolve) => {
    const check = (page: Page) =>
      page.waitForURL(url, { waitUntil: 'commit' }).then(
        () => context.off('page', check) && resolve(page),
        () => {},
      );
    context.on('page', check);
  });
  const [page, result] = await Promise.all([found, open(url)]);
  return { page, result };
}

export async function openControlPage(
  context: BrowserContext,
  browserSession: CDPSession,
  origin: string,
  onCreated: (notifications: Notification[]) => void,
): Promise<Page> {
  const { page } = await newTab(context, (url) =>
    browserSession.send('Target.createTarget', { url, background: true }),
  );
  await page.exposeFunction('recorded', onCreated);
  // The manifest has the extension's APIs and runs none of its code.
  await page.goto(`${origin}/manifest.json`);
  await page.evaluate(await readScript('control.js'));
  return page;
}
