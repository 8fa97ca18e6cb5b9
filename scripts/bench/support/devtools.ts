/**
 * A bare DevTools client. Playwright and Puppeteer record each page's traffic, hold each worker at its start and keep it
 * awake, all of which would be measured. This attaches only to what it is asked to, and switches nothing on.
 */
import { setTimeout as delay } from 'node:timers/promises';
import type { DevToolsPipe } from '../../browser/pipe';

// biome-ignore lint/suspicious/noExplicitAny: each caller knows the result of its command
export type Send = (method: string, params?: object, sessionId?: string) => Promise<any>;

type Reply = { id?: number; result?: object; error?: { message: string } };

export function connect(pipe: DevToolsPipe): Send {
  const pending = new Map<Reply['id'], (reply: Reply) => void>();
  let lastId = 0;
  pipe.onmessage = (reply: Reply) => {
    pending.get(reply.id)?.(reply);
    pending.delete(reply.id);
  };
  pipe.onclose = () => {
    for (const settle of pending.values()) settle({ error: { message: 'the browser quit' } });
  };
  return (method, params = {}, sessionId = undefined) =>
    new Promise((resolve, reject) => {
      const id = ++lastId;
      pending.set(id, ({ result, error }) =>
        error ? reject(new Error(`${method}: ${error.message}`)) : resolve(result),
      );
      pipe.send({ id, method, params, sessionId });
    });
}

export async function until<Value>(
  what: string,
  read: () => Promise<Value | undefined>,
  patienceMs = 30_000,
): Promise<Value> {
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await delay(50)) {
    const value = await read();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}`);
}

/** A tab or a worker. */
export class Target {
  private constructor(
    private readonly browser: Send,
    private readonly targetId: string,
    private readonly sessionId: string,
  ) {}

  static async attach(browser: Send, targetId: string): Promise<Target> {
    const { sessionId } = await browser('Target.attachToTarget', { targetId, flatten: true });
    return new Target(browser, targetId, sessionId);
  }

  send(method: string, params?: object) {
    return this.browser(method, params, this.sessionId);
  }

  // biome-ignore lint/suspicious/noExplicitAny: whatever the script takes and gives
  async evaluate(script: string | ((argument: any) => unknown), argument?: unknown): Promise<any> {
    // tsx wraps named inner functions in a helper, `__name`.
    const expression =
      typeof script === 'string' ? script : `((__name) => ${script})((f) => f)(${JSON.stringify(argument)})`;
    const { result, exceptionDetails } = await this.send('Runtime.evaluate', {
      expression,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  waitFor(selector: string) {
    return until(selector, () => this.evaluate((selector) => document.querySelector(selector) !== null, selector));
  }

  /** Milliseconds of CPU since the first call: the main thread's, and its scripts' share. */
  async cpu(): Promise<{ thread: number; script: number }> {
    await this.send('Performance.enable', { timeDomain: 'threadTicks' });
    const { metrics } = await this.send('Performance.getMetrics');
    const ms = (wanted: string) => 1000 * metrics.find(({ name }: { name: string }) => name === wanted).value;
    return { thread: ms('ThreadTime'), script: ms('ScriptDuration') };
  }

  /** Bytes of JavaScript heap that are still in use. */
  async heap(): Promise<number> {
    await this.send('HeapProfiler.collectGarbage');
    return (await this.send('Runtime.getHeapUsage')).usedSize;
  }

  async close(): Promise<void> {
    await this.browser('Target.closeTarget', { targetId: this.targetId });
  }
}
