/** Plays a scenario through the built extension, in a hidden tab, with real requests. */
import { setTimeout as delay } from 'node:timers/promises';
import { expect, type Page } from '@playwright/test';
import type { Row } from '../../../lib/messages/views';
import type { StandInServer } from '../../standins/server';
import type { Expectation, Scenario, Step } from '../../support/scenario';
import { Traffic } from './traffic';
import { POLLING, type Turnwatch } from './turnwatch';

export const SELF_HOSTED_ORIGIN = 'https://selfhosted.test';

export interface Stage {
  turnwatch: Turnwatch;
  server: StandInServer;
}

/** How long a scenario takes in a browser, where its waits are real. */
export function waitingTime({ steps }: Scenario): number {
  return steps.reduce((total, step) => total + ('wait' in step ? step.wait : 0), 0);
}

function checkRows(rows: Row[], { thread, state, alerts: _, ...details }: Expectation): void {
  const matching = rows.filter((row) => thread === undefined || row.threadId === thread);
  const shown = JSON.stringify(rows, null, 2);
  expect(matching.length, `rows: ${shown}`).toBeLessThanOrEqual(1);
  const [row] = matching;
  expect([state].flat(), `rows: ${shown}`).toContain(row?.state ?? null);
  if (row)
    expect(row).toMatchObject(Object.fromEntries(Object.entries(details).filter(([, value]) => value !== undefined)));
}

/** A scenario's tab. Use this in place of `play` to do something else between steps. */
export class Player {
  private constructor(
    readonly page: Page,
    private readonly turnwatch: Turnwatch,
    private readonly traffic: Traffic,
    private readonly unmount: () => void,
    private alertsSeen: number,
  ) {}

  /** One player at a time can make requests, since the newest answers for every host that has no stand-in. */
  static async open({ turnwatch, server }: Stage, url: string): Promise<Player> {
    const traffic = new Traffic();
    const unmount = server.mount(traffic);
    const alertsSeen = (await turnwatch.alerts()).length;
    const page = await turnwatch.open(url, { hidden: true });
    await traffic.attach(page);
    return new Player(page, turnwatch, traffic, unmount, alertsSeen);
  }

  async run(steps: Step[]): Promise<void> {
    for (const step of steps) await this.step(step);
  }

  async close(): Promise<void> {
    this.unmount();
    await this.page.close();
  }

  private async step(step: Step): Promise<unknown> {
    const { page, traffic } = this;
    if ('http' in step) return traffic.http(step);
    if ('more' in step) return traffic.more(step);
    if ('socket' in step) return traffic.socket(step);
    if ('navigate' in step) return page.evaluate((url) => history.pushState(null, '', url), step.navigate);
    if ('reload' in step) return page.reload().then(() => traffic.attach(page));
    if ('dom' in step)
      return page.evaluate((html) => Object.assign(document.body, { innerHTML: html }) && null, step.dom);
    if ('userSends' in step) return this.press('textarea', 'Enter', step.userSends === 'removed');
    if ('userActs' in step) return this.press('button', 'Escape');
    if ('wait' in step) return delay(step.wait);
    return this.expect(step.expect);
  }

  /** A real key press in an element that is made for it, and that the page empties or removes. */
  private async press(tag: string, key: string, isRemoved = false): Promise<void> {
    await this.page.evaluate(
      ({ tag, isRemoved }) => {
        const element = Object.assign(document.createElement(tag), { value: 'A prompt' });
        element.onkeydown = (event) => {
          event.preventDefault();
          if (isRemoved) element.remove();
          else element.value = '';
        };
        document.documentElement.append(element);
        element.focus();
      },
      { tag, isRemoved },
    );
    await this.page.keyboard.press(key);
  }

  private async expect(expectation: Expectation): Promise<void> {
    await this.turnwatch.settle(this.page);
    await expect(async () => {
      checkRows(await this.turnwatch.rows(), expectation);
      expect((await this.turnwatch.alerts()).slice(this.alertsSeen)).toEqual(expectation.alerts);
    }).toPass({ ...POLLING, timeout: 15_000 });
    this.alertsSeen += expectation.alerts.length;
  }
}

/** `provider` is needed for a self-hosted product, whose site is added first. The tab is left open. */
export async function play(stage: Stage, scenario: Scenario, provider?: string): Promise<Player> {
  if (provider && scenario.page.startsWith(SELF_HOSTED_ORIGIN))
    await stage.turnwatch.addSite(SELF_HOSTED_ORIGIN, provider);
  const player = await Player.open(stage, scenario.page);
  await player.run(scenario.steps);
  return player;
}
