/** Recordings of the live sites, which are kept outside this repository, as scenarios. */
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Scenario, Step } from '../support/scenario';

export const CAPTURES = resolve(import.meta.dirname, '../../../shared/captures');

function stepOf({ then: ending = 'close', ...step }, folder: string): Step {
  const bytes = ({ file, body, text, bodyBase64 }) =>
    file ? readFileSync(join(folder, file)) : bodyBase64 ? Buffer.from(bodyBase64, 'base64') : (body ?? text);
  if (step.more) return { more: bytes(step.more), ending };
  if (step.socket) {
    const frames = step.socket.frames.map((frame) => ({ dir: frame.dir, data: bytes(frame) }));
    return { socket: { url: step.socket.url, frames } };
  }
  if (!step.http) return step as Step;
  const response = { ...step.response, body: bytes(step.response) ?? '' };
  return { http: { ...step.http, body: bytes(step.http) }, response, ending };
}

export const CASES: (Scenario & { provider: string })[] = readdirSync(CAPTURES, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.json'))
  .sort()
  .flatMap((name) => {
    const path = join(CAPTURES, name);
    const text = readFileSync(path, 'utf8');
    // A response's body may be a `.json` file too, and need not be valid.
    const { provider, page, steps } = text.includes('"steps"') ? JSON.parse(text) : {};
    return provider ? { name, provider, page, steps: steps.map((step) => stepOf(step, dirname(path))) } : [];
  });
