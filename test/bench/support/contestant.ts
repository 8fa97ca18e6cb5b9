import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { requireBrowser } from '../../../scripts/browser/install';
import { launchBrowser, type RunningBrowser } from '../../../scripts/browser/launch';
import { CHROME_BUILD } from '../../../scripts/build-folder';
import { flags } from '../../browser/support/session';
import { connect, type Send, Target, until } from './devtools';

export type Kind = 'none' | 'forwarder' | 'turnwatch';

const EXTENSIONS = { forwarder: join(import.meta.dirname, '../forwarder'), turnwatch: CHROME_BUILD };

async function copyWithProbe(kind: keyof typeof EXTENSIONS, copy: string): Promise<string> {
  await cp(EXTENSIONS[kind], copy, { recursive: true });
  // The same icon, since the browser decodes it for each notification.
  if (kind === 'forwarder') await cp(join(CHROME_BUILD, 'icons/128.png'), join(copy, 'icon.png'));
  const background = join(copy, 'background.js');
  const sources = [join(import.meta.dirname, 'probe.js'), background].map((path) => readFile(path, 'utf8'));
  await writeFile(background, (await Promise.all(sources)).join('\n'));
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
    const extension = kind === 'none' ? undefined : await copyWithProbe(kind, join(home, 'extension'));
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

  /** `early` runs before the page's own scripts. */
  async open(url: string, { hidden = false, early = '' } = {}): Promise<Target> {
    const { targetId } = await this.send('Target.createTarget', { url: 'about:blank', background: hidden });
    const tab = await Target.attach(this.send, targetId);
    if (early) await tab.send('Page.enable');
    if (early) await tab.send('Page.addScriptToEvaluateOnNewDocument', { source: early });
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

  /** The worker cannot fall asleep until this is detached. */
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
    return targetInfos.find(({ url }) => url === `${this.origin}/${file}`)?.targetId;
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
export async function ask(control: Target, request: object) {
  const answer = await control.evaluate((request) => chrome.runtime.sendMessage(request), request);
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** The forwarder has no sound, and the sound's document would keep the extension's process warm. */
export async function silence(control: Target): Promise<void> {
  await ask(control, { type: 'settings.update', patch: { alerts: { kinds: { finished: 'notification' } } } });
}
