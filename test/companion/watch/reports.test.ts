import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { pruneEvents, recordReport, reportsFolder } from '../../../companion/watch/events';
import { readReports } from '../../../lib/providers/shared/agent/report';
import { temporaryFolder } from './folder';
import { PID, Rig } from './rig';

class Tool extends Rig {
  constructor() {
    super(() => readReports, 'a');
    this.connect();
  }

  report(kind: string, reason?: string, fields: object = {}) {
    this.append('a.jsonl', { at: Date.now(), event: { kind, reason }, ...fields });
  }
}

it('follows each event', () => {
  const tool = new Tool();
  tool.report('send');
  tool.running({ source: 'hook' });
  tool.report('ask');
  tool.needsYou('permission');
  tool.report('answer');
  tool.running();
  tool.report('ask', 'question');
  tool.needsYou('question');
  tool.report('progress');
  tool.running();
  tool.report('complete');
  tool.finished();
  tool.report('send');
  tool.report('stop');
  tool.stopped();
});

it('ignores what trails or repeats an end, but not a failure or later work', () => {
  const tool = new Tool();
  tool.report('send');
  tool.report('complete');
  tool.finished();
  tool.report('progress');
  tool.pass(5000);
  tool.report('complete');
  tool.stillFinished();
  tool.report('fail', 'rate_limit');
  tool.blocked('rate_limit');
  tool.pass(5000);
  tool.report('progress');
  tool.running();
});

it('announces each end of a tool that reports nothing else', () => {
  const tool = new Tool();
  tool.report('complete');
  tool.finished();
  tool.pass(5000);
  tool.report('complete');
  tool.finished();
});

it('announces each end of a tool that reports only asks and ends', () => {
  const tool = new Tool();
  tool.report('ask');
  tool.needsYou('permission');
  tool.report('complete');
  tool.finished();
  tool.pass(5000);
  tool.report('complete');
  tool.finished();
});

it('loses track of a tool that gave its pid', () => {
  const tool = new Tool();
  tool.report('send', undefined, { process: { pid: PID } });
  tool.kill();
  tool.lost('process_exit');
});

it('is unknown when its file is deleted while nothing watches', () => {
  const tool = new Tool();
  tool.report('ask');
  tool.needsYou('permission');
  tool.disconnect();
  tool.remove('a.jsonl');
  tool.connect().lost('unsupported');
});

it.each([
  [{ provider: '../up' }, /provider must be/],
  [{ provider: 'codex' }, /by itself/],
  [{ session: 'two words' }, /session must be/],
  [{ session: '~draft' }, /session must be/],
  [{ session: 'x'.repeat(81) }, /session must be/],
  [{ event: 'done' }, /event must be/],
  [{ reason: 'permission' }, /Only ask and fail/],
  [{ event: 'fail', reason: 'permission' }, /reason for fail/],
  [{ pid: 0 }, /pid must be/],
])('refuses %j, and writes nothing', (fields, message) => {
  const folder = temporaryFolder();
  expect(() => recordReport(folder, { provider: 'tool', session: 'a', event: 'send', ...fields })).toThrow(message);
  expect(readdirSync(folder)).toEqual([]);
});

it("keeps a session's file inside its folder, to the user alone, and for a week", () => {
  const events = temporaryFolder();
  const folder = join(reportsFolder(events), 'tool');
  for (const session of ['../a', '/'.repeat(80)]) recordReport(events, { provider: 'tool', session, event: 'send' });
  const old = join(folder, '..%2Fa.jsonl');
  expect([folder, old].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0]);
  utimesSync(old, new Date(), new Date(Date.now() - 8 * 24 * 60 * 60_000));
  pruneEvents(events);
  expect(readdirSync(folder)).toEqual([`${'%2F'.repeat(80)}.jsonl`]);
});
