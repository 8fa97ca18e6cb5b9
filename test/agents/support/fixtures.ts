import { test as base, expect } from '@playwright/test';
import type { Row } from '../../../lib/messages/views';
import { POLLING, type Turnwatch } from '../../browser/support/turnwatch';
import { connectCompanion, withCompanion } from '../../companion/browser';
import { isOnPath, needs } from '../../real/support/install';
import { Desk } from './desk';
import type { Program } from './program';

/** Checks each state together with exactly what was announced since the last check. */
export class Inbox {
  #announced: string[] = [];

  constructor(readonly turnwatch: Turnwatch) {}

  async shows(row: Partial<Row>, ...alerts: string[]): Promise<Row> {
    const found = await this.turnwatch.expectRow(row);
    this.#announced = [...this.#announced, ...alerts];
    await this.turnwatch.expectAlerts(this.#announced);
    return found;
  }

  running = (row?: Partial<Row>) => this.shows({ state: 'running', ...row });
  finished = (row?: Partial<Row>) => this.shows({ state: 'completed', ...row }, 'Finished');
  stopped = () => this.shows({ state: 'inactive', reason: 'stopped' });
  needsYou = (reason: Row['reason'], row?: Partial<Row>) =>
    this.shows({ state: 'waiting_for_user', reason, ...row }, 'Needs you');
  lostTrack = (row?: Partial<Row>) => this.shows({ state: 'unknown', reason: 'process_exit', ...row }, 'Lost track');

  /** The turn is over, and nothing asks for attention. Its row may have left the list. */
  async quit({ threadId }: Row): Promise<void> {
    const attention = async () => {
      const row = (await this.turnwatch.rows()).find((each) => each.threadId === threadId);
      return row?.state === 'running' ? 'running' : (row?.attention ?? 'none');
    };
    await expect.poll(attention, POLLING).toBe('none');
    await this.turnwatch.expectAlerts(this.#announced);
  }

  /** Waits for a running row that is none of these. */
  async newRow(...known: Row[]): Promise<Row> {
    const isNew = (row: Row) => row.state === 'running' && known.every(({ threadId }) => threadId !== row.threadId);
    const find = async () => (await this.turnwatch.rows()).find(isNew);
    await expect.poll(find, POLLING).toBeDefined();
    return find();
  }
}

export function needsTmux(): void {
  needs(process.platform !== 'win32' && isOnPath('tmux'), 'The agents run in tmux, which is not on PATH.');
}

interface Fixtures {
  stage: { desk: Desk; inbox: Inbox };
  desk: Desk;
  inbox: Inbox;
}

/** Each test gets its own home and browser, with the agent set up and the companion connected. */
export function testWith(program: Program) {
  return base.extend<Fixtures>({
    stage: ({ headless }, use) =>
      withCompanion({ headed: !headless, setUp: 'permitted' }, async (stage) => {
        const desk = await Desk.prepare(program, stage.home);
        try {
          await connectCompanion(stage);
          await use({ desk, inbox: new Inbox(stage.turnwatch) });
        } finally {
          await desk.close();
        }
      }),
    desk: ({ stage }, use) => use(stage.desk),
    inbox: ({ stage }, use) => use(stage.inbox),
  });
}
