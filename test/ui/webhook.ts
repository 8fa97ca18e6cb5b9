import { json } from 'node:stream/consumers';
import type { Turnwatch } from '../browser/support/turnwatch';
import type { Serve } from './loopback';

interface Delivery {
  at: number;
  authorization?: string;
  body: Record<string, unknown>;
}

interface WebhookOptions {
  afterMs?: number;
  /** The first answers. Any later one is a success. */
  answers?: { status: number; headers: Record<string, string> }[];
}

/** Points push at a new webhook, and returns the growing list of what reaches it. */
export async function pushToWebhook(
  turnwatch: Turnwatch,
  serve: Serve,
  { afterMs = 1000, answers = [] }: WebhookOptions = {},
): Promise<Delivery[]> {
  const deliveries: Delivery[] = [];
  const origin = await serve(async (request, response) => {
    const body = (await json(request)) as Delivery['body'];
    const answer = answers[deliveries.length];
    deliveries.push({ at: Date.now(), authorization: request.headers.authorization, body });
    response.writeHead(answer?.status ?? 204, answer?.headers).end();
  });
  await turnwatch.grantHost(`${origin}/*`);
  await turnwatch.updateSettings({ push: { channel: 'webhook', url: `${origin}/hook`, afterMs } });
  return deliveries;
}
