/** What a test can ask of Turnwatch, on top of what it can do to the browser. */
import { expect, type Page } from '@playwright/test';
import type { Answer, Refusal, Request } from '../../../lib/messages/requests';
import type { Row, Snapshot } from '../../../lib/messages/views';
import type { SettingsPatch } from '../../../lib/settings/settings';
import { ExtensionBrowser } from './browser';

export const POLLING = { intervals: [20, 50, 100] };

/** `Finished · Site` gives `Finished`. */
export function alertKind(title: string): string {
  return /^(Needs you|Finished|Blocked|Went quiet|Stalled|Lost track)/.exec(title)?.[0] ?? title;
}

export class Turnwatch extends ExtensionBrowser {
  /** Sends anything as an extension page would, and returns the answer or the refusal. */
  async send(message: unknown): Promise<unknown> {
    return (await this.control()).evaluate((message) => chrome.runtime.sendMessage(message), message);
  }

  /** Like `send`, but typed, and a refusal throws. */
  async request<Sent extends Request>(request: Sent): Promise<Answer<Sent['type']>> {
    const answer = (await this.send(request)) as Answer<Sent['type']> | Refusal;
    if ('error' in answer) throw new Error(`${request.type} was refused: ${answer.error}`);
    return answer;
  }

  snapshot(): Promise<Snapshot> {
    return this.request({ type: 'snapshot' });
  }

  /** The listed threads, without the placeholders of tabs that have none. */
  async rows(): Promise<Row[]> {
    return (await this.snapshot()).threads.filter((row) => !row.placeholder);
  }

  /** Waits for a row with these values, such as `{ threadId, state: 'running' }`, and returns it. */
  async expectRow(wanted: Partial<Row>, options?: { timeout?: number }): Promise<Row> {
    const matcher = expect.objectContaining(wanted);
    let rows: Row[] = [];
    const read = async () => {
      rows = wanted.placeholder ? (await this.snapshot()).threads : await this.rows();
      return rows;
    };
    await expect.poll(read, { ...POLLING, ...options }).toContainEqual(matcher);
    return rows.find((row) => matcher.asymmetricMatch(row)) as Row;
  }

  async expectBadge(text: string): Promise<void> {
    await expect.poll(() => this.badge(), POLLING).toBe(text);
  }

  /** The kind of every notification ever created, such as `['Needs you', 'Finished']`. */
  async alerts(): Promise<string[]> {
    return (await this.notificationLog()).map(({ title }) => alertKind(title));
  }

  /** Waits until `alerts()` is exactly this. To show that none followed some traffic, `settle` its tab first. */
  async expectAlerts(kinds: string[], options?: { timeout?: number }): Promise<void> {
    await expect.poll(() => this.alerts(), { ...POLLING, ...options }).toEqual(kinds);
  }

  /** A barrier: returns once the background has dealt with what this tab has reported so far. */
  async settle(page: Page): Promise<void> {
    await (await this.control()).evaluate((tabId) => harness.settle(tabId), this.tabId(page));
  }

  async updateSettings(patch: SettingsPatch): Promise<void> {
    await this.request({ type: 'settings.update', patch });
  }

  /** Grants the origin's host and watches it as this self-hosted product. */
  async addSite(origin: string, provider: string): Promise<void> {
    const { protocol, hostname } = new URL(origin);
    await this.grantHost(`${protocol}//${hostname}/*`);
    await this.request({ type: 'site.add', origin, provider });
  }

  /** Closes the tabs and deletes all data. The notification log stays. */
  async startOver(): Promise<void> {
    await this.closeTabs();
    await this.request({ type: 'data.delete' });
    expect(await this.rows()).toEqual([]);
  }
}
