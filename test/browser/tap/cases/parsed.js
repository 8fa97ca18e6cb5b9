// A listener that takes the page's own `json()` result in place of the body.
import { JSON_TEXT } from '../replies.js';
import { failure } from './tools.js';

const PARSED = { parsed: '' };

export const parsed = {
  'shared json': {
    async run({ post }) {
      const response = await post('json', {}, PARSED);
      return [await response.json(), response.bodyUsed, await failure(() => response.json())];
    },
    told: { text: JSON_TEXT, closed: 'ended' },
  },
  'shared json, malformed': {
    run: ({ post }) => failure(async () => (await post('whole', {}, PARSED)).json()),
    told: { closed: 'ended' },
  },
  'shared json, aborted': {
    async run({ post }) {
      const controller = new AbortController();
      const parsing = (await post('held', { signal: controller.signal }, PARSED)).json();
      controller.abort();
      return failure(() => parsing);
    },
    told: { closed: 'aborted' },
  },
  'shared json, reset': {
    async run({ post, reset }) {
      const response = await post('held', {}, PARSED);
      const failed = failure(() => response.json());
      await reset();
      return failed;
    },
    told: { closed: 'failed' },
  },
};
