/** A browser with the built extension, and what a user can do to the browser itself. */
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type BrowserContext, type CDPSession, expect, type Page } from '@playwright/test';
import { copyWithProbe } from '../../../scripts/browser/probe';
import { CHROME_BUILD } from '../../../scripts/build-folder';
import { type Notification, newTab, openControlPage, type RecorderOrder, readScript } from './control-page';
import { type Session, type SessionOptions, startSession } from './session';

export interface BrowserOptions extends SessionOptions {
  /** An unpacked build to run in place of the checkout's. */
  build?: string;
}

const expectVisibility = (page: Page, state: DocumentVisibilityState) =>
  expect.poll(() => page.evaluate(() => document.visibilityState), { intervals: [20] }).toBe(state);

export class ExtensionBrowser {
  private home = '';
  private session!: Session;
  private controlPage?: Promise<Page>;
  private readonly created = new Map<string, Notification>();
  private readonly tabIds = new WeakMap<Page, number>();

  constructor(protected readonly options: BrowserOptions) {}

  async launch(): Promise<this> {
    this.home = await realpath(await mkdtemp(join(tmpdir(), 'turnwatch-')));
    await copyWithProbe(this.options.build ?? CHROME_BUILD, this.extensionFolder, await readScript('recorder.js'));
    await this.start();
    return this;
  }

  private async start(): Promise<void> {
    this.session = await startSession(this.profileFolder, this.extensionFolder, this.options);
    this.controlPage = undefined;
    await this.notificationLog();
  }

  /** Quits, and starts again on the same profile. Tabs are not restored; the notification log goes on. */
  async restart(): Promise<void> {
    await this.notificationLog();
    await this.session.quit();
    await this.start();
  }

  async close(): Promise<void> {
    await this.session?.quit();
    await rm(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  get context(): BrowserContext {
    return this.session.context;
  }

  /** A DevTools session with the browser as a whole. */
  get cdp(): CDPSession {
    return this.session.cdp;
  }

  get exited(): Promise<void> {
    return this.session.exited;
  }

  get extensionId(): string {
    return this.session.extensionId;
  }

  get profileFolder(): string {
    return join(this.home, 'profile');
  }

  /** The copy of the build that this browser runs. */
  get extensionFolder(): string {
    return join(this.home, 'extension');
  }

  /** A hidden extension page: `(await control()).evaluate(() => chrome.…)` reaches any API that the extension has. */
  async control(): Promise<Page> {
    if ((await this.controlPage)?.isClosed()) this.controlPage = undefined;
    const origin = `chrome-extension://${this.extensionId}`;
    this.controlPage ??= openControlPage(this.context, this.cdp, origin, (created) => this.record(created));
    return this.controlPage;
  }

  /** Opens a tab, in front unless `hidden`. Playwright can click and type only in the front tab. */
  async open(url: string, { hidden = false } = {}): Promise<Page> {
    const control = await this.control();
    const { page, result: id } = await newTab(this.context, (url) =>
      control.evaluate(async (tab) => (await chrome.tabs.create(tab)).id, { url, active: !hidden }),
    );
    if (id !== undefined) this.tabIds.set(page, id);
    await page.goto(url);
    await expectVisibility(page, hidden ? 'hidden' : 'visible');
    return page;
  }

  /** Opens one of the extension's pages, such as `popup.html`, in a tab. */
  openExtensionPage(path: string, options?: { hidden?: boolean }): Promise<Page> {
    return this.open(`chrome-extension://${this.extensionId}/${path}`, options);
  }

  /** The extension must have been allowed there, which `reinstall` does. */
  async openIncognito(url: string): Promise<Page> {
    const control = await this.control();
    const { page } = await newTab(this.context, (url) =>
      control.evaluate((url) => chrome.windows.create({ url, incognito: true }), url),
    );
    await page.goto(url);
    return page;
  }

  /** As the browser does to save power, by its own page for that: a freeze through DevTools tells no extension. */
  async freeze(page: Page): Promise<void> {
    const title = await page.title();
    const switches = await this.open('chrome://chrome-urls');
    await switches.getByRole('button', { name: /enable internal/i }).click();
    await switches.goto('chrome://discards');
    await switches.locator('tr', { hasText: title }).getByText('Freeze', { exact: false }).last().click();
  }

  tabId(page: Page): number {
    const id = this.tabIds.get(page);
    if (id === undefined) throw new Error(`${page.url()} was not opened by open()`);
    return id;
  }

  async closeTabs(): Promise<void> {
    const opened = this.context.pages().filter((page) => this.tabIds.has(page));
    await Promise.all(opened.map((page) => page.close()));
  }

  /** The user goes to a blank tab, which leaves this one truly hidden. */
  async hide(page: Page): Promise<void> {
    await this.session.elsewhere.bringToFront();
    await expectVisibility(page, 'hidden');
  }

  async show(page: Page): Promise<void> {
    await page.bringToFront();
    await expectVisibility(page, 'visible');
  }

  /** Returns once the worker has stopped. The next event or request starts it again. */
  async killWorker(): Promise<void> {
    const devtools = await this.context.newCDPSession(await this.control());
    const stopped = new Promise<void>((resolve) => {
      devtools.on('ServiceWorker.workerVersionUpdated', ({ versions }) => {
        const ours = versions.filter(({ scriptURL }) => scriptURL.includes(this.extensionId));
        if (ours.some(({ runningStatus }) => runningStatus === 'stopped')) resolve();
      });
    });
    await devtools.send('ServiceWorker.enable');
    await Promise.all([devtools.send('ServiceWorker.stopAllWorkers'), stopped]);
    await devtools.detach();
  }

  /** Grants a match pattern as if the user had accepted the prompt. */
  async grantHost(pattern: string): Promise<void> {
    const control = await this.control();
    const permission = { origins: [pattern] };
    if (await control.evaluate((wanted) => chrome.permissions.contains(wanted), permission)) return;
    const settings = await this.open('chrome://extensions', { hidden: true });
    await settings.evaluate(
      `chrome.developerPrivate.addHostPermission(...${JSON.stringify([this.extensionId, pattern])})`,
    );
    await settings.close();
    expect(await control.evaluate((wanted) => chrome.permissions.request(wanted), permission)).toBe(true);
  }

  async badge(): Promise<string> {
    return (await this.control()).evaluate(() => chrome.action.getBadgeText({}));
  }

  private record(notifications: Notification[]): void {
    for (const notification of notifications) this.created.set(notification.serial, notification);
  }

  /** Every notification created, oldest first, across worker kills and browser restarts. It wakes the worker. */
  async notificationLog(): Promise<Notification[]> {
    this.record(await (await this.control()).evaluate(() => harness.callRecorder()));
    return [...this.created.values()];
  }

  /** Those that the browser lists now. */
  async notifications(): Promise<Notification[]> {
    const listed = await (await this.control()).evaluate(() => chrome.notifications.getAll());
    const newest = new Map((await this.notificationLog()).map((notification) => [notification.id, notification]));
    return [...newest.values()].filter(({ id }) => id in listed);
  }

  /** Fires the browser's click event for a listed notification, waking the worker first. */
  async clickNotification({ id }: { id: string }): Promise<void> {
    expect((await this.notifications()).map((listed) => listed.id)).toContain(id);
    await this.orderRecorder({ click: id });
  }

  /** The order lasts as long as the present worker. */
  async orderRecorder(order: RecorderOrder): Promise<void> {
    await (await this.control()).evaluate((order) => harness.callRecorder(order), order);
  }

  /** Like `notificationLog`, but without waking the worker: for showing that it wakes by itself. */
  get overheard(): Notification[] {
    return [...this.created.values()];
  }

  /** Loads the extension again with the tabs open: as an update, which keeps its data, or as a first install. */
  async reinstall(as: 'update' | 'install', meanwhile?: () => Promise<unknown>): Promise<void> {
    await this.notificationLog();
    await (await this.control()).close();
    const load = () =>
      this.cdp.send('Extensions.loadUnpacked', { path: this.extensionFolder, enableInIncognito: true });
    // DevTools removes only what it has loaded itself.
    if (as === 'install') await load().then(({ id }) => this.cdp.send('Extensions.uninstall', { id }));
    await meanwhile?.();
    await load();
    await this.notificationLog();
  }
}
