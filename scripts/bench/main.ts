/** `npm run bench -- [--quick] [row…]` prints a Markdown table. `docs/performance.md` has the method. */
import { availableParallelism, cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { startServer } from '../../test/standins/server';
import { ensureBrowser } from '../browser/install';
import { npm } from '../npm.js';
import { agents } from './rows/agents';
import { historyLoad } from './rows/history-load';
import { idle } from './rows/idle';
import { asleep, awake } from './rows/latency';
import { LEVEL_ROWS } from './rows/levels';
import { longTurn } from './rows/long-turn';
import { history, observation, popup } from './rows/many-threads';
import { load } from './rows/page-load';
import { scale } from './rows/scale';
import { size } from './rows/size';
import { chatter, cpu } from './rows/streaming';
import { weeks } from './rows/weeks';
import { Bench, type Result, type Row } from './support/bench';
import { table } from './support/figures';

const ROWS: Record<string, Row> = {
  awake,
  asleep,
  load,
  cpu,
  chatter,
  ...LEVEL_ROWS,
  'history-load': historyLoad,
  idle,
  observation,
  history,
  'long-turn': longTurn,
  popup,
  weeks,
  size,
  scale,
  agents,
};

async function withBench<Value>(isQuick: boolean, use: (bench: Bench) => Promise<Value>): Promise<Value> {
  const bench = new Bench(await startServer(), isQuick);
  try {
    return await use(bench);
  } finally {
    await bench.close();
    await bench.server.close();
  }
}

async function describeMachine(bench: Bench): Promise<string> {
  const [browser] = await bench.launch('none');
  const processor = `${availableParallelism()} cores of ${cpus()[0]?.model}`;
  return `${await browser.version()}, headless, on ${processor}; load ${loadavg()[0]?.toFixed(1)} at the start.`;
}

function rowNamed(name: string): [name: string, row: Row] {
  const found = Object.entries(ROWS).find(([each]) => each === name);
  if (!found) throw new Error(`There is no row "${name}". The rows are: ${Object.keys(ROWS).join(', ')}.`);
  return found;
}

export default async function main(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, options: { quick: { type: 'boolean' } }, allowPositionals: true });
  const rows = positionals.length > 0 ? positionals.map(rowNamed) : Object.entries(ROWS);
  ensureBrowser();
  npm('exec', '--no', '--', 'wxt', 'zip');
  const machine = await withBench(true, describeMachine);
  const results: Result[] = [];
  for (const [name, row] of rows) {
    const start = performance.now();
    try {
      results.push(...(await withBench(values.quick === true, row)));
      console.error(`${name}: ${Math.round((performance.now() - start) / 1000)} s`);
    } catch (error) {
      console.error(`${name} could not be measured:`, error);
      process.exitCode = 1;
    }
  }
  console.log(`\n${machine}\n\n${table(results)}`);
}
