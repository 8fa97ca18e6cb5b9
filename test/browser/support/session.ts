/** One run of a browser, with Playwright attached to it. */
import { type BrowserContext, type CDPSession, chromium, type Page } from '@playwright/test';
import { requireBrowser } from '../../../scripts/browser/install';
import { launchBrowser, type RunningBrowser } from '../../../scripts/browser/launch';
import type { DevToolsPipe } from '../../../scripts/browser/pipe';

export interface SessionOptions {
  /** The stand-in server's. Every host name leads there, or nowhere; loopback addresses work as they are. */
  port: number;
  /** Shows the window, and hands notifications to the desktop. */
  headed?: boolean;
  args?: string[];
  env?: NodeJS.ProcessEnv;
}

export interface Session extends RunningBrowser {
  context: BrowserContext;
  cdp: CDPSession;
  /** The blank tab that the browser started with. */
  elsewhere: Page;
}

const HEADLESS = ['--headless', '--disable-gpu', '--mute-audio', '--window-size=1280,800'];
const NO_DESKTOP_NOTIFICATIONS = '--disable-features=NativeNotifications,SystemNotifications';

export function flags({ port, headed, args = [] }: SessionOptions): string[] {
  return [
    `--host-resolver-rules=MAP *:443 127.0.0.1:${port}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE ::1`,
    '--ignore-certificate-errors',
    '--no-proxy-server',
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-component-extensions-with-background-pages',
    '--disable-sync',
    '--password-store=basic',
    '--use-mock-keychain',
    ...(headed ? [] : [...HEADLESS, NO_DESKTOP_NOTIFICATIONS, '--lang=en-US']),
    ...args,
    'about:blank',
  ];
}

/** Playwright tells every tab that it is visible and focused, and has no option against it. */
function withTrueVisibility(pipe: DevToolsPipe): DevToolsPipe {
  const { send } = pipe;
  pipe.send = (message) => {
    const emulatesFocus = 'method' in message && message.method === 'Emulation.setFocusEmulationEnabled';
    send(emulatesFocus ? { ...message, params: { enabled: false } } : message);
  };
  return pipe;
}

async function attach(pipe: DevToolsPipe): Promise<Omit<Session, keyof RunningBrowser>> {
  const browser = await chromium.connectOverCDP(withTrueVisibility(pipe), { noDefaults: true });
  const [context] = browser.contexts();
  if (!context) throw new Error('The browser has no default context');
  const elsewhere = context.pages().find((page) => page.url() === 'about:blank') ?? (await context.newPage());
  return { context, elsewhere, cdp: await browser.newBrowserCDPSession() };
}

export async function startSession(profile: string, extension: string, options: SessionOptions): Promise<Session> {
  const running = await launchBrowser({
    executable: requireBrowser(),
    profile,
    extension,
    args: flags(options),
    env: options.env,
  });
  try {
    return { ...running, ...(await attach(running.pipe)) };
  } catch (error) {
    await running.quit();
    throw error;
  }
}
