/** What the companion costs, with many idle sessions and a large history. It reads `/proc`, so it needs Linux. */
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, utimesSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { frame, readMessages } from '../../../companion/host/framing';
import { parseHostMessage } from '../../../lib/messages/companion-schema';
import { type CompanionStage, connectCompanion, withCompanion } from '../../../test/companion/browser';
import type { Home } from '../../../test/companion/home';
import { END_RECORD, promptRecord, replyRecord, StandInAgent } from '../../../test/companion/stand-in-agent';
import type { Bench, Result } from '../support/bench';
import { until } from '../support/devtools';
import { figure, median, spread } from '../support/figures';

const SESSIONS = 50;
const TRANSCRIPT_BYTES = 400_000;
const DAY_MS = 24 * 60 * 60_000;
const TICKS_PER_SECOND = 100;

/** Past the burst in which notifications would fold into one. */
const QUIET_MS = 1200;

function writeHistory(home: Home, count: number): void {
  const longAgo = new Date(Date.now() - 30 * DAY_MS);
  const turn = (id: number) => [
    promptRecord(`p${id}`),
    replyRecord('word '.repeat(TRANSCRIPT_BYTES / 500)),
    END_RECORD,
  ];
  const records = Array.from({ length: 100 }, (_, id) => turn(id)).flat();
  const text = Buffer.from(records.map((record) => `${JSON.stringify({ ...record, timestamp: longAgo })}\n`).join(''));
  for (let index = 0; index < count; index++) {
    utimesSync(home.write(`.claude/projects/-old-${index % 100}/${randomUUID()}.jsonl`, text), longAgo, longAgo);
  }
}

function startIdleSession(home: Home, index: number): StandInAgent {
  const agent = new StandInAgent(home, `Session ${index}`, `project-${index % 10}`);
  for (let turn = 0; turn < 100; turn++) {
    agent.send();
    agent.finish('word '.repeat(TRANSCRIPT_BYTES / 500));
  }
  return agent;
}

function procNumber(pid: number | string | undefined, file: string, name: string): number {
  return Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/${file}`, 'utf8'))?.[1]);
}

/** Its own time and that of the programs that it ran. */
function cpuSeconds(pid: string | undefined): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? [];
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_SECOND;
}

async function samples<Sample>(rounds: number, sample: () => Sample | Promise<Sample>): Promise<Sample[]> {
  const all: Sample[] = [];
  while (all.length <= rounds) all.push(await sample());
  return all.slice(1);
}

/** From starting the host to the end of its catch-up. */
async function startOnce(home: Home): Promise<{ ms: number; bytesRead: number }> {
  const startedAt = performance.now();
  const host = spawn(home.hostLauncher, { env: home.env });
  const yesterday = Date.now() - DAY_MS;
  host.stdin.write(frame({ type: 'start', connectedAt: yesterday, since: yesterday, titles: true, openSessions: [] }));
  const sessions = new Set<string>();
  for await (const raw of readMessages(host.stdout.iterator({ destroyOnReturn: false }))) {
    const message = parseHostMessage(raw);
    if (message?.type === 'update') sessions.add(message.thread);
    if (message?.type === 'commit') break;
  }
  const sample = { ms: performance.now() - startedAt, bytesRead: procNumber(host.pid, 'io', 'rchar') };
  host.stdin.end();
  await once(host, 'exit');
  if (sessions.size !== SESSIONS) throw new Error(`The companion told of ${sessions.size} sessions.`);
  return sample;
}

async function alertLatency({ turnwatch }: CompanionStage, agent: StandInAgent): Promise<number> {
  agent.send();
  await turnwatch.expectRow({ threadId: agent.id, state: 'running' });
  await delay(QUIET_MS);
  const before = (await turnwatch.notificationLog()).length;
  const writtenAt = Date.now();
  agent.finish();
  await until('the notification', async () => turnwatch.overheard.length > before);
  return (turnwatch.overheard[before]?.at ?? Number.NaN) - writtenAt;
}

/** The command that `connect` wrote, run by a shell as the agent runs it. */
function hookTime(home: Home): number {
  const { hooks } = JSON.parse(home.read('.gemini/settings.json'));
  const event = { hook_event_name: 'BeforeAgent', session_id: 'bench', cwd: home.path, prompt: 'word '.repeat(2000) };
  const startedAt = performance.now();
  home.run('bash', ['-c', hooks.BeforeAgent[0].hooks[0].command], { input: JSON.stringify(event) });
  return performance.now() - startedAt;
}

function timed(measure: string, ms: number[], limitMs: number): Result {
  return { measure, turnwatch: spread(ms), target: { text: `${limitMs} ms`, isMet: median(ms) <= limitMs } };
}

function amount(measure: string, value: number, limit: number, unit: string): Result {
  return { measure, turnwatch: `${figure(value)}${unit}`, target: { text: `${limit}${unit}`, isMet: value <= limit } };
}

async function measure(stage: CompanionStage, isQuick: boolean): Promise<Result[]> {
  const { home } = stage;
  const [transcripts, rounds, idleSeconds] = isQuick ? [500, 3, 10] : [5000, 11, 60];
  writeHistory(home, transcripts);
  const [first] = Array.from({ length: SESSIONS }, (_, index) => startIdleSession(home, index));
  home.write('.gemini/settings.json', '{}');
  await connectCompanion(stage);
  const [pid] = home.hosts();
  const starts = await samples(rounds, () => startOnce(home));

  const cpuBefore = cpuSeconds(pid);
  await delay(idleSeconds * 1000);
  const cpuShare = (100 * (cpuSeconds(pid) - cpuBefore)) / idleSeconds;
  const latencies = await samples(rounds, () => alertLatency(stage, first as StandInAgent));
  const peakMB = (procNumber(pid, 'status', 'VmHWM') * 1024) / 1e6;
  const hooks = await samples(3 * rounds, () => hookTime(home));
  if (!home.turnwatch(['status']).stdout.includes('bench')) throw new Error('The hook recorded nothing.');

  const history = `${SESSIONS} idle sessions, ${transcripts} old transcripts (${figure((transcripts * TRANSCRIPT_BYTES) / 1e9)} GB)`;
  const readMB = median(starts.map(({ bytesRead }) => bytesRead)) / 1e6;
  return [
    timed("Agent's end written → `notifications.create`", latencies, 500),
    timed(
      `Companion's start, with ${history}`,
      starts.map(({ ms }) => ms),
      1000,
    ),
    { measure: '… read by then, with Node and the program itself', turnwatch: `${figure(readMB)} MB` },
    amount('… peak memory', peakMB, 80, ' MB'),
    amount('… share of a core while idle', cpuShare, 0.5, '%'),
    timed('One hook, from its shell starting to its end', hooks, 100),
  ];
}

export async function agents({ isQuick }: Bench): Promise<Result[]> {
  if (process.platform !== 'linux') return [{ measure: 'The companion', turnwatch: 'measured on Linux only' }];
  const results: Result[] = [];
  await withCompanion({ setUp: 'permitted' }, async (stage) => {
    results.push(...(await measure(stage, isQuick)));
  });
  return results;
}
