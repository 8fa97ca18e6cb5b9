/** The browser harness on Firefox. What goes through the extension's own APIs is inherited; its pages are Puppeteer's. */
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import type { Browser, Page } from 'puppeteer-core';
import { copyWithProbe } from '../../scripts/browser/probe';
import { FIREFOX_BUILD } from '../../scripts/build-folder';
import { readScript } from '../browser/support/control-page';
import { POLLING, Turnwatch } from '../browser/support/turnwatch';
import { addonId, EXTENSION_ORIGIN, inBrowserWindow, launchFirefox } from './launch';

const ADDON_ID = addonId(FIREFOX_BUILD);
const EXTENSION = `WebExtensionPolicy.getByID('${ADDON_ID}').extension`;

async function copyWithRecorder(build: string): Promise<string> {
  const copy = await mkdtemp(join(tmpdir(), 'turnwatch-'));
  // The recorder wraps Chrome's API, which takes a callback. Here the background uses Firefox's, which gives a promise.
  const recorder = `{
    const { create } = browser.notifications;
    const chrome = { notifications: { create: (id, options, done) => create(id, options).then(done) } };
    ${await readScript('recorder.js')}
    browser.notifications.create = (id, options) => new Promise((done) => chrome.notifications.create(id, options, done));
  }`;
  await copyWithProbe(build, copy, recorder);
  await writeFile(join(copy, 'control.html'), '<!doctype html><meta charset="utf-8">');
  return copy;
}

/** Firefox never tells Puppeteer that an extension's page has loaded. */
async function load(page: Page, url: string): Promise<void> {
  if (!url.startsWith(EXTENSION_ORIGIN)) return void (await page.goto(url));
  page.goto(url).catch(() => {});
  const loaded = () => page.evaluate(() => document.readyState === 'complete' && location.href).catch(() => false);
  await expect.poll(loaded, POLLING).toBe(url);
}

export class FirefoxTurnwatch extends Turnwatch {
  private copy = '';
  private firefox!: Browser;
  /** Also the tab that the user goes to, to leave another. */
  private controlTab!: Page;
  private readonly opened = new Map<Page, number>();

  override async launch() {
    this.copy = await copyWithRecorder(this.options.build ?? FIREFOX_BUILD);
    this.firefox = await launchFirefox(this.copy, this.options);
    await this.firefox.installExtension(this.copy);
    this.controlTab = await this.firefox.newPage();
    await load(this.controlTab, `${EXTENSION_ORIGIN}/control.html`);
    await this.controlTab.evaluate(`window.recorded = () => {}; ${await readScript('control.js')}`);
    // It would take the front in the middle of a test.
    const addresses = () => this.controlTab.evaluate(async () => (await chrome.tabs.query({})).map(({ url }) => url));
    await expect.poll(addresses, POLLING).toContain(`${EXTENSION_ORIGIN}/welcome.html`);
    return this;
  }

  override async close() {
    await this.firefox?.close();
    await rm(this.copy, { recursive: true, force: true });
  }

  override async control() {
    return this.controlTab;
  }

  override async open(url: string, { hidden = false } = {}) {
    const page = await this.firefox.newPage();
    this.opened.set(page, await this.frontTabId());
    if (hidden) await this.hide(page);
    await load(page, url);
    return page;
  }

  override openExtensionPage(path: string) {
    return this.open(`${EXTENSION_ORIGIN}/${path}`);
  }

  frontTabId(): Promise<number> {
    return this.controlTab.evaluate(async () => (await chrome.tabs.query({ active: true }))[0].id);
  }

  override tabId(page: Page) {
    return this.opened.get(page);
  }

  override async closeTabs() {
    for (const page of this.opened.keys()) if (!page.isClosed()) await page.close();
    this.opened.clear();
  }

  override async hide(page: Page) {
    await this.controlTab.evaluate(async () =>
      chrome.tabs.update((await chrome.tabs.getCurrent()).id, { active: true }),
    );
    await expect.poll(() => page.evaluate(() => document.visibilityState), POLLING).toBe('hidden');
  }

  /** Ends the background page, as Firefox does once it is idle. */
  override async killWorker() {
    await this.notificationLog();
    await inBrowserWindow(
      this.firefox,
      `(async (extension) => {
        await extension.terminateBackground({ disableResetIdleForTest: true });
        if (extension.backgroundState !== 'stopped') throw new Error('The background is ' + extension.backgroundState);
      })(${EXTENSION})`,
    );
  }

  /** Clicks the notification that is on screen. */
  override async clickNotification() {
    await inBrowserWindow(this.firefox, `Services.wm.getMostRecentWindow('alert:alert').onAlertClick()`);
  }

  override grantHost(pattern: string) {
    return this.changeHost('add', pattern);
  }

  withholdHost(pattern: string) {
    return this.changeHost('remove', pattern);
  }

  /** As the switches in the add-on's Permissions tab do. */
  private changeHost(change: 'add' | 'remove', pattern: string) {
    const module = `ChromeUtils.importESModule('resource://gre/modules/ExtensionPermissions.sys.mjs')`;
    const hosts = JSON.stringify({ permissions: [], origins: [pattern] });
    return inBrowserWindow(
      this.firefox,
      `${module}.ExtensionPermissions.${change}('${ADDON_ID}', ${hosts}, ${EXTENSION})`,
    );
  }
}
