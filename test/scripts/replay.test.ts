import { spawnSync } from 'node:child_process';
import { expect, it, vi } from 'vitest';
import { readReport } from '../../scripts/replay/read';
import { timelineOf } from '../../scripts/replay/timeline';
import { answer, ask, broke, complete, MINUTE, progress, send } from '../model/story';
import { Background, useFakeClock } from '../support/background';

useFakeClock();
const background = new Background();
const tab = await background.open(1, 'real-thread');
await tab.say(send('real-turn'), progress(), ask({ id: 'real-ask' }));
await tab.say(answer({ id: 'real-ask' }));
await background.wait(3 * MINUTE);
await tab.say(broke('closed', { shapes: ['{type=new_kind}'] }));
await background.wait(MINUTE);
const { report } = await background.ask({ type: 'thread.report', key: (await background.rows())[0].key });
vi.useRealTimers();

const read = (text) => readReport(Buffer.from(text));
const utf16 = (text) => Buffer.from(text, 'utf16le');
const run = (args, input?) =>
  spawnSync(process.execPath, ['scripts/bootstrap.js', 'replay/main', ...args], { input, encoding: 'utf8' });

it('a report holds no title, real id, address or date', () => expect(report).not.toMatch(/real-|Title|https|\d{12}/));

it('replays a report as its timeline of states', () => {
  expect(timelineOf(read(report)).map(({ cause, state }) => `${cause} → ${state}`)).toEqual([
    'wire send → running',
    'wire progress → running',
    'wire ask permission → waiting_for_user: permission',
    'wire answer → running',
    'time → stalled: silence_timeout',
    'wire break closed → stalled: silence_timeout',
    'time → unknown: no_result',
  ]);
});

it('prints an end that was ignored, with the reason', () => {
  const saved = JSON.parse(report);
  const [sent, working] = saved.observations;
  const stray = {
    ...working,
    ...complete(),
    at: working.at,
    ids: ['stranger'],
    carrier: 'other',
    ignored: 'unknown_id',
  };
  const { stdout } = run(['-'], JSON.stringify({ ...saved, observations: [sent, working, stray, working] }));
  expect(stdout).toMatch(/wire complete +running \(ignored: unknown_id\)/);
  expect(stdout).toMatch(/\(ignored: duplicate; in the report, counted\)/);
});

it.each(
  Object.entries({
    'a byte order mark and CRLF': `\ufeff${report.replaceAll('\n', '\r\n')}`,
    'UTF-16': utf16(`\ufeff${report}`),
    'UTF-16, big end first': utf16(`\ufeff${report}`).swap16(),
    'a fence among prose': `It said {this}:\n\`\`\`json\n${report}\n\`\`\`\nThanks :}`,
    'its keys in another order': JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(report)).reverse())),
    'a quoted mail': report.replace(/^/gm, '> '),
    'curled quotes and hard spaces': report.replace(/"([^"]*)"/g, '“$1”').replaceAll(' ', '\u00a0'),
  }),
)('reads a report saved with %s', (_, saved) => expect(read(saved)).toEqual(read(report)));

it.each([
  [' \n', /empty/],
  ['{"name": "other"}', /not a Turnwatch report/],
  [report.slice(0, -40), /cut off/],
  [report.replace('"provider":', 'provider:'), /not valid JSON/],
  [report.replace('Report": 1', 'Report": 2'), /format 2/],
  [report.replace('"kind":"ask"', '"kind":"asq"'), /observations\.2\.kind/],
])('names the cause when it cannot: %#', (text, cause) => expect(() => read(text)).toThrow(cause));

it('prints the timeline, or fails in one line', () => {
  expect(run(['-'], report).stdout).toMatch(
    /no_result\nNot recognised: \{type=new_kind\}\nThe replay ends as reported/,
  );
  expect(run(['missing.json'])).toMatchObject({
    status: 1,
    stderr: '\nCannot replay missing.json: there is no such file.\n',
  });
});

it('prints the level and the outline of a turn that was read below its adapter', async () => {
  const request = {
    method: 'POST',
    host: 'chat.example',
    path: '/api/*/reply',
    status: 200,
    type: 'text/event-stream',
  };
  const sizes = { sentBytes: 30, receivedBytes: 900, chunks: 9, startMs: 100, endMs: 2500, closed: 'ended' };
  const outline = [{ ...request, ...sizes, requestKeys: ['prompt'], keys: ['token', 'usage.total'] }];
  useFakeClock();
  const fallen = new Background();
  const relay = await fallen.open(1, 'a');
  await relay.say(send('one'));
  await relay.send([{ kind: 'level', thread: 'a', level: 'activity', outline }]);
  const answered = await fallen.ask({ type: 'thread.report', key: (await fallen.rows())[0].key });
  vi.useRealTimers();

  expect(run(['-'], answered.report).stdout).toContain(`Level of the last turn sent: activity
What followed the send:
  POST chat.example/api/*/reply 200 text/event-stream
    began at 0.1 s, ended at 2.5 s; 30 bytes sent, 900 received in 9 pieces
    request keys: prompt
    response keys: token usage.total
The replay ends as reported.`);
  expect(JSON.parse(report), 'a report of the earlier kind, which the other tests read').not.toHaveProperty('level');
});
