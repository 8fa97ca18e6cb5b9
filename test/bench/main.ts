/** `npm run bench -- [--quick] [row…]` prints a Markdown table. `docs/performance.md` has the method. */
import { availableParallelism, cpus, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { startServer } from '../standins/server';
import { idle } from './rows/idle';
import { asleep, awake } from './rows/latency';
import { observation, popup } from './rows/many-threads';
import { scale } from './rows/scale';
import { size } from './rows/size';
import { chatter, cpu } from './rows/streaming';
import { weeks } from './rows/weeks';
import { Bench, type Result, type Row } from './support/bench';
import { table } from './support/figures';

const ROWS: Record<string, Row> = { awake, asleep, cpu, chatter, idle, observation, popup, weeks, size, scale };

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
  const processor = `${availableParallelism()} cores of ${cpus()[0].model}`;
  return `${await browser.version()}, headless, on ${processor}; load ${loadavg()[0].toFixed(1)} at the start.`;
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({ options: { quick: { type: 'boolean' } }, allowPositionals: true });
  const unknown = positionals.find((name) => !Object.hasOwn(ROWS, name));
  if (unknown) throw new Error(`There is no row "${unknown}". The rows are: ${Object.keys(ROWS).join(', ')}.`);
  const machine = await withBench(true, describeMachine);
  const results: Result[] = [];
  for (const name of positionals.length > 0 ? positionals : Object.keys(ROWS)) {
    const start = performance.now();
    try {
      results.push(...(await withBench(values.quick === true, ROWS[name])));
      console.error(`${name}: ${Math.round((performance.now() - start) / 1000)} s`);
    } catch (error) {
      console.error(`${name} could not be measured:`, error);
      process.exitCode = 1;
    }
  }
  console.log(`\n${machine}\n\n${table(results)}`);
}

await main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
