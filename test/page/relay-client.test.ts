import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { MAX_BATCH_CHARACTERS, SIGNAL_BURST } from '../../lib/messages/limits';
import { RelayClient } from '../../lib/page/relay/relay-client';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const CONFIG = { provider: 'site', titles: true };

/** A client whose background answers only when told to. */
function setUp() {
  const sent = [];
  const answers = [];
  const client = new RelayClient({
    send: (message) => new Promise((resolve, reject) => sent.push(message) && answers.push({ resolve, reject })),
    status: () => ({ inputAt: null, online: true }),
    applyConfig() {},
  });
  client.connect();
  const settle = () => vi.advanceTimersByTimeAsync(0);
  return {
    client,
    sent,
    post: (signals, provider = 'site') => client.accept(JSON.stringify({ provider, signals })),
    acknowledge: (config = CONFIG) => settle(answers.shift().resolve(config)),
    die: () => settle(answers.shift().reject(new Error('the worker died'))),
    isWaiting: () => answers.length > 0,
  };
}

it('sends nothing of the page’s until it knows its config, and then no text if titles are off', async () => {
  const { sent, post, acknowledge } = setUp();
  post([{ kind: 'describe', title: 'Private', project: 'Private', askingTool: { name: 'Private' } }]);
  post([{ kind: 'send' }], 'another');
  await acknowledge({ ...CONFIG, titles: false });
  expect(sent.map(({ signals }) => signals)).toEqual([[], [{ kind: 'describe' }]]);
});

it('says no more on a site that is not watched', async () => {
  const { client, sent, post, acknowledge } = setUp();
  post([{ kind: 'send' }]);
  await acknowledge({ provider: null });
  post([{ kind: 'complete' }]);
  client.leave();
  expect(sent).toHaveLength(1);
});

it('sends a batch again under its number until it is acknowledged, and keeps the order', async () => {
  const { sent, post, acknowledge, die } = setUp();
  await acknowledge();
  post([1]);
  post([2]);
  await die();
  await die();
  await vi.advanceTimersByTimeAsync(250);
  await acknowledge();
  expect(sent.slice(1).map(({ sequence, signals }) => `${sequence}: ${signals}`)).toEqual([
    '2: 1',
    '2: 1',
    '2: 1',
    '3: 2',
  ]);
});

it('does not wait for an acknowledgement when the page unloads', async () => {
  const { client, sent, post, acknowledge } = setUp();
  await acknowledge();
  post([1]);
  post([2]);
  client.leave();
  expect(sent.at(-1)).toMatchObject({ signals: [2], trouble: 'left' });
});

it('speaks again after the back/forward cache, though its last words got no answer', async () => {
  const { client, sent, acknowledge } = setUp();
  await acknowledge();
  client.leave();
  client.connect();
  expect(sent.map(({ trouble }) => trouble)).toEqual([undefined, 'left', undefined]);
});

it('hands over all that was not acknowledged', async () => {
  const { client, post, acknowledge } = setUp();
  await acknowledge();
  post([1]);
  post([2]);
  expect(client.handOver().map(({ signal }) => signal)).toEqual([1, 2]);
});

it('drops a flood, and says so after what it kept', async () => {
  const { sent, post, acknowledge, isWaiting } = setUp();
  for (let batch = 0; batch < 100; batch++) post(Array(500).fill(0));
  while (isWaiting()) await acknowledge();
  expect(sent.flatMap(({ signals }) => signals).length).toBeLessThanOrEqual(SIGNAL_BURST);
  expect(sent.map(({ trouble }) => trouble).filter(Boolean)).toEqual([sent.at(-1).trouble]);
  expect(sent.at(-1).trouble).toBe('over_limit');
});

it('passes over what is no batch, and refuses one that is too long', async () => {
  const { client, sent, post, acknowledge } = setUp();
  await acknowledge();
  for (const text of ['', 'null', '7', '{"signals":{}}', '[']) client.accept(text);
  post(['x'.repeat(MAX_BATCH_CHARACTERS)]);
  expect(sent.slice(1)).toMatchObject([{ signals: [], trouble: 'over_limit' }]);
});
