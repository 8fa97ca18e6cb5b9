import { expect } from '@playwright/test';
import type { Row } from '../../../lib/messages/views';
import type { Turnwatch } from '../../browser/support/turnwatch';

/** Waits for the only row to have these values, and for these to be all the notifications so far. */
export async function expectOnly(turnwatch: Turnwatch, row: Partial<Row>, alerts: string[]): Promise<Row> {
  const found = await turnwatch.expectRow(row);
  await turnwatch.expectAlerts(alerts);
  expect(await turnwatch.rows()).toEqual([expect.objectContaining(row)]);
  return found;
}

/** Longer than any hold on an alert, and than the page markers take to settle. */
const AFTERMATH_MS = 4000;

/**
 * Shows that an outcome is final. Nothing can be waited for here but time: a wrong alert would come from a timer, or
 * from a real page's own pace of drawing.
 */
export async function expectFinally(turnwatch: Turnwatch, row: Partial<Row>, alerts: string[]): Promise<void> {
  await expectOnly(turnwatch, row, alerts);
  await new Promise((resolve) => setTimeout(resolve, AFTERMATH_MS));
  expect(await turnwatch.alerts()).toEqual(alerts);
  expect(await turnwatch.rows()).toEqual([expect.objectContaining(row)]);
}
