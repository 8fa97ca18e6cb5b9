/** Plays a scenario in Node, through the real page runtime and the real monitor. */
import { JSDOM } from 'jsdom';
import { expect, vi } from 'vitest';
import type { PageSignal } from '../../lib/messages/signals';
import type { Row } from '../../lib/messages/views';
import type { Composer } from '../../lib/page/fallback/composer';
import { PageWatcher } from '../../lib/page/page-watcher';
import type { RequestListener, SocketListener } from '../../lib/page/tap/types';
import type { Adapter, Closure } from '../../lib/providers/types';
import { Background, useFakeClock } from './background';
import type { Body, Ending, Expectation, HttpStep, Scenario, SocketStep, Step } from './scenario';

export interface SimulationOptions {
  /** Cuts a response's bytes into the chunks that the page gets. */
  split?: (bytes: Uint8Array) => Uint8Array[];
}

const CLOSURES: Record<Exclude<Ending, 'hold'>, Closure> = { close: 'ended', abort: 'aborted', reset: 'failed' };

export function bytesOf(body: Body): Uint8Array {
  return typeof body === 'string' ? new TextEncoder().encode(body) : body;
}

interface Held {
  listener: RequestListener | undefined;
  /** XHR and EventSource give text. */
  decoder: TextDecoder | null;
  name?: string;
  /** Called for each chunk that the listener does not want. */
  pulse(): void;
}

let parser: DOMParser | undefined;

export class SimulatedTab {
  readonly signals: PageSignal[] = [];
  private watcher!: PageWatcher;
  private relay!: ReturnType<Background['tab']>;
  private document: Document | null = null;
  private held: Held[] = [];
  private sockets = new Map<string, SocketListener | undefined>();

  constructor(
    private readonly background: Background,
    private readonly adapter: Adapter,
    private url: URL,
    private readonly options: SimulationOptions = {},
    private readonly tabId = 1,
  ) {
    this.load();
  }

  async play(step: Exclude<Step, { expect: Expectation }>): Promise<void> {
    if ('wait' in step) return this.background.wait(step.wait);
    // No two steps happen in the same instant.
    vi.advanceTimersByTime(5);
    if ('http' in step) this.request(step);
    else if ('socket' in step) this.socket(step);
    else if ('navigate' in step) this.navigate(step.navigate);
    else if ('reload' in step) this.reload();
    else if ('userSends' in step) this.press({ state: () => (step.userSends === true ? 'emptied' : step.userSends) });
    else if ('userActs' in step) this.press();
    else if ('dom' in step) this.draw(step.dom);
    else
      this.feed(
        this.held.findLast(({ name }) => step.on === undefined || name === step.on),
        step.more,
        step.ending,
      );
    await Promise.resolve();
  }

  private load(): void {
    const relay = this.background.tab(this.tabId, this.url.origin);
    const watcher: PageWatcher = new PageWatcher(this.adapter, {
      url: () => this.url,
      title: () => this.document?.title ?? '',
      read: () => (this.document && this.adapter.markers?.read(this.document)) ?? null,
      emit: (signals) => {
        this.signals.push(...signals);
        void relay.send(signals);
      },
      lookAgainIn: (delay) => void setTimeout(() => watcher.screen.look(false), delay),
      late: false,
    });
    Object.assign(this, { watcher, relay, document: null, held: [], sockets: new Map() });
    watcher.announce();
  }

  private reload(): void {
    this.watcher.unload();
    void this.relay.send([], { trouble: 'left' });
    this.load();
  }

  private navigate(address: string): void {
    this.url = new URL(address, this.url);
    this.watcher.screen.checkAddress();
  }

  private press(composer?: Composer): void {
    this.watcher.screen.noteGesture();
    this.watcher.fallback.noteGesture(composer, composer ? 'key' : 'click');
  }

  private draw(html: string): void {
    parser ??= new new JSDOM().window.DOMParser();
    this.document = (parser as DOMParser).parseFromString(html, 'text/html');
    this.watcher.screen.look(true);
  }

  private request({ http, response, ending, name }: HttpStep): void {
    const listener = this.watcher.traffic.request(
      http.method,
      new URL(http.url, this.url),
      http.via === 'eventsource' ? http.via : undefined,
    );
    listener?.body(http.body ?? null);
    const contentType = (response?.contentType.split(';')[0] ?? '').trim().toLowerCase();
    const headers = new Headers({ ...response?.headers, 'content-type': response?.contentType ?? '' });
    const head = { status: response?.status ?? 200, contentType, header: (key: string) => headers.get(key) };
    const isWanted = !response || listener?.response(head);
    const decoder = (http.via ?? 'fetch') === 'fetch' ? null : new TextDecoder();
    const openChannel = () => this.watcher.traffic.channel?.(new URL(http.url, this.url), contentType);
    let channel = isWanted ? undefined : openChannel();
    const pulse = () => {
      channel ??= openChannel();
      channel?.();
    };
    const held = { listener: isWanted ? listener : undefined, decoder, name, pulse };
    this.held.push(held);
    this.feed(held, response?.body ?? '', ending);
  }

  private feed(held: Held | undefined, body: Body, ending: Ending): void {
    if (!held) throw new Error('The scenario sends more bytes, but no such response is held');
    const bytes = bytesOf(body);
    for (const chunk of bytes.length === 0 ? [] : (this.options.split?.(bytes) ?? [bytes])) {
      if (!held.listener) held.pulse();
      const isWanted = held.listener?.chunk(held.decoder?.decode(chunk, { stream: true }) ?? chunk);
      if (!isWanted) held.listener = undefined;
    }
    if (ending === 'hold') return;
    held.listener?.closed(CLOSURES[ending]);
    this.held = this.held.filter((other) => other !== held);
  }

  private socket({ socket: { url, frames }, ending = 'hold' }: SocketStep): void {
    if (!this.sockets.has(url)) this.sockets.set(url, this.watcher.traffic.socket(new URL(url, this.url)));
    const listener = this.sockets.get(url);
    for (const { dir, data } of frames) {
      const direction = dir === 'in' ? 'received' : 'sent';
      if (listener?.wantsFrame?.(direction, data.length) !== false) listener?.[direction](data);
    }
    if (ending === 'hold') return;
    listener?.closed(CLOSURES[ending]);
    this.sockets.delete(url);
  }
}

/** As long as a real check would wait for coalesced progress to arrive. */
const FLUSH_MS = 1000;

/** As long as it would wait for an alert that an adapter asked to hold. */
const MAX_HOLD_MS = 4000;

async function check(background: Background, expected: Expectation, where: string): Promise<void> {
  const alerts: string[] = [];
  for (
    let waited = 0;
    waited === 0 || (alerts.length < expected.alerts.length && waited < MAX_HOLD_MS);
    waited += FLUSH_MS
  ) {
    await background.wait(FLUSH_MS);
    alerts.push(...background.newAlerts());
  }
  const rows = (await background.rows()).filter(
    (row) => expected.thread === undefined || row.threadId === expected.thread,
  );
  const [row] = rows as (Row | undefined)[];
  const found = `${where}: found ${JSON.stringify(rows.map(({ threadId, state, reason }) => [threadId, state, reason]))}`;
  expect(rows.length, found).toBeLessThanOrEqual(1);
  expect([expected.state].flat(), found).toContain(row?.state ?? null);
  for (const field of ['reason', 'title', 'resetAt', 'detail', 'project', 'askingTool'] as const) {
    if (field in expected) expect(row?.[field] ?? null, `${found}; its ${field}`).toBe(expected[field]);
  }
  expect(
    alerts.map((title) => title.split(/:| ·/)[0]),
    `${found}; the alerts`,
  ).toEqual(expected.alerts);
}

export interface Outcome {
  rows: Row[];
  /** The titles of all the notifications. */
  alerts: string[];
  signals: PageSignal[];
  background: Background;
}

export async function simulate(
  adapter: Adapter,
  scenario: Scenario,
  options: SimulationOptions = {},
): Promise<Outcome> {
  useFakeClock();
  try {
    const background = new Background();
    const url = new URL(scenario.page);
    if (adapter.site.kind !== 'hosted')
      await background.ask({ type: 'site.add', origin: url.origin, provider: adapter.site.id });
    const tab = new SimulatedTab(background, adapter, url, options);
    for (const [index, step] of scenario.steps.entries()) {
      if ('expect' in step) await check(background, step.expect, `"${scenario.name}", step ${index + 1}`);
      else await tab.play(step);
    }
    await background.wait(FLUSH_MS);
    const alerts = background.browser.created.map(({ title }) => title);
    return { rows: await background.rows(), alerts, signals: tab.signals, background };
  } finally {
    vi.useRealTimers();
  }
}
