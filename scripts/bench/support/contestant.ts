import { cp, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Answer, Request } from '../../../lib/messages/requests';
import { flags } from '../../../test/browser/support/session';
import { requireBrowser } from '../../browser/install';
import { launchBrowser, type RunningBrowser } from '../../browser/launch';
import { copyWithProbe } from '../../browser/probe';
import { CHROME_BUILD } from '../../build-folder';
import { connect, type Send, Target, until } from './devtools';

export type Kind = 'none' | 'forwarder' | 'turnwatch';

const EXTENSIONS = { forwarder: join(import.meta.dirname, '../forwarder'), turnwatch: CHROME_BUILD };

async function install(kind: keyof typeof EXTENSIONS, copy: string): Promise<string> {
  await copyWithProbe(EXTENSIONS[kind], copy, await readFile(join(import.meta.dirname, 'probe.js'), 'utf8'));
  // The same icon, since the browser decodes it for each notification.
  if (kind === 'forwarder') await cp(join(CHROME_BUILD, 'icons/128.png'), join(copy, 'icon.png'));
  return copy;
}

/** One of the browsers that are compared, on a new profile. */
export class Contestant {
  private readonly send: Send;

  private constructor(
    readonly kind: Kind,
    private readonly running: RunningBrowser,
    private readonly home: string,
  ) {
    this.send = connect(running.pipe);
  }

  static async launch(kind: Kind, port: number): Promise<Contestant> {
    const home = await mkdtemp(join(tmpdir(), 'turnwatch-bench-'));
    const extension = kind === 'none' ? undefined : await install(kind, join(home, 'extension'));
    const options = { executable: requireBrowser(), profile: join(home, 'profile'), extension, args: flags({ port }) };
    const contestant = new Contestant(kind, await launchBrowser(options), home);
    if (kind === 'turnwatch') await contestant.setUpTurnwatch();
    return contestant;
  }

  get origin(): string {
    return `chrome-extension://${this.running.extensionId}`;
  }

  async version(): Promise<string> {
    return (await this.send('Browser.getVersion')).product;
  }

  /** `early` runs before the page's own scripts. `timed` starts the tab's CPU clock before the load. */
  async open(url: string, { hidden = false, early = '', timed = false } = {}): Promise<Target> {
    const { targetId } = await this.send('Target.createTarget', { url: 'about:blank', background: hidden });
    const tab = await Target.attach(this.send, targetId);
    if (early) await tab.send('Page.enable');
    if (early) await tab.send('Page.addScriptToEvaluateOnNewDocument', { source: early });
    if (timed) await tab.cpu();
    await tab.send('Page.navigate', { url });
    const isLoaded = `location.href !== 'about:blank' && document.readyState === 'complete'`;
    await until(url, () => tab.evaluate(isLoaded).catch(() => false));
    return tab;
  }

  /** A page with the extension's APIs and none of its code. It keeps the extension's process alive, so close it. */
  openControl(): Promise<Target> {
    return this.open(`${this.origin}/manifest.json`, { hidden: true });
  }

  /** As if the user had accepted the prompt. */
  async grantHost(control: Target, pattern: string): Promise<void> {
    const wanted = JSON.stringify({ origins: [pattern] });
    if (await control.evaluate(`chrome.permissions.contains(${wanted})`)) return;
    const settings = await this.open('chrome://extensions');
    await settings.evaluate(`chrome.developerPrivate.addHostPermission('${this.running.extensionId}', '${pattern}')`);
    await settings.close();
    const expression = `chrome.permissions.request(${wanted})`;
    await control.send('Runtime.evaluate', { expression, userGesture: true, awaitPromise: true });
  }

  async isAwake(): Promise<boolean> {
    return (await this.find('background.js')) !== undefined;
  }

  /** The worker cannot fall asleep from then on. */
  async attachToWorker(): Promise<Target> {
    return Target.attach(this.send, await until('the worker', () => this.find('background.js')));
  }

  async stopWorker(anyTab: Target): Promise<void> {
    await anyTab.send('ServiceWorker.enable');
    await until('the worker to stop', async () => {
      await anyTab.send('ServiceWorker.stopAllWorkers');
      return !(await this.isAwake());
    });
    await anyTab.send('ServiceWorker.disable');
  }

  async quit(): Promise<void> {
    await this.running.quit();
    await rm(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  private async find(file: string): Promise<string | undefined> {
    const { targetInfos } = await this.send('Target.getTargets');
    return targetInfos.find(({ url }: { url: string }) => url === `${this.origin}/${file}`)?.targetId;
  }

  private async setUpTurnwatch(): Promise<void> {
    const welcome = await Target.attach(this.send, await until('the welcome page', () => this.find('welcome.html')));
    await until('its APIs', () => welcome.evaluate('Boolean(globalThis.chrome?.runtime)').catch(() => false));
    await silence(welcome);
    await welcome.close();
    // Or else the next tab, though opened hidden, would take its place in front.
    await until('it to close', async () => !(await this.find('welcome.html')));
  }
}

/** A request to Turnwatch, from one of its own pages. */
export async function ask<Sent extends Request>(control: Target, request: Sent): Promise<Answer<Sent['type']>> {
  const answer = await control.evaluate((request) => chrome.runtime.sendMessage(request), request);
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** The forwarder has no sound, and the sound's document would keep the extension's process warm. */
export async function silence(control: Target): Promise<void> {
  await ask(control, { type: 'settings.update', patch: { alerts: { kinds: { finished: 'notification' } } } });
}
