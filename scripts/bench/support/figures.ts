import type { Result } from './bench';

function quantile(samples: number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const place = share * (sorted.length - 1);
  const [below = Number.NaN, above = Number.NaN] = [sorted[Math.floor(place)], sorted[Math.ceil(place)]];
  return below + (above - below) * (place % 1);
}

export const median = (samples: number[]) => quantile(samples, 0.5);

export const figure = (value: number) => value.toFixed(Math.abs(value) < 10 ? 2 : Math.abs(value) < 100 ? 1 : 0);

export const kB = (bytes: number) => `${figure(bytes / 1000)} kB`;

/** The median, and the quartiles around it. */
export function spread(ms: number[]): string {
  return `${figure(median(ms))} ms (${figure(quantile(ms, 0.25))}–${figure(quantile(ms, 0.75))})`;
}

export function atMost(ratio: number, limit: number, of: string): Pick<Result, 'ratio' | 'target'> {
  return { ratio, target: { text: `${limit} × ${of}`, isMet: ratio <= limit } };
}

export function table(results: Result[]): string {
  const head = ['Measure', 'No extension', 'Forwarder', 'Turnwatch', 'Ratio', 'At most', 'Met'];
  const lines = results.map(({ measure, none, forwarder, turnwatch, ratio, target }) => [
    measure,
    none,
    forwarder,
    turnwatch,
    ratio?.toFixed(2),
    target?.text,
    target && (target.isMet ? 'yes' : '**no**'),
  ]);
  return [head, head.map(() => '---'), ...lines].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
