import { setImmediate as nextTask } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { Backlog, MAX_BACKLOG_BYTES } from '../../lib/page/tap/backlog';

const PIECE = new Uint8Array(MAX_BACKLOG_BYTES / 4);

function endlessBody() {
  const body = { bytesRead: 0, tapped: { wanted: true } };
  const backlog = new Backlog(async () => {
    body.bytesRead += PIECE.length;
    return PIECE;
  }, body);
  return { body, backlog };
}

it('reads ahead up to its limit, and again once the page has taken what it holds', async () => {
  const { body, backlog } = endlessBody();
  const first = await backlog.read();
  await nextTask();
  expect(body.bytesRead).toBe(first.length + MAX_BACKLOG_BYTES);
  expect((await backlog.read()).length).toBe(MAX_BACKLOG_BYTES);
  await nextTask();
  expect(body.bytesRead).toBe(first.length + 2 * MAX_BACKLOG_BYTES);
});

it('reads at the page’s pace a body that is no longer wanted', async () => {
  const { body, backlog } = endlessBody();
  body.tapped.wanted = false;
  expect(await backlog.read()).toBe(PIECE);
  await nextTask();
  expect(body.bytesRead).toBe(PIECE.length);
});
