import { testTransparency } from '../browser/tap/transparency';
import { test } from './fixtures';

// These are in docs/page-tap.md, under "What a page can detect".
testTransparency(test, {
  always: ['read by a new Response', 'reset under text', 'shared json, reset'],
  wrapped: [
    'abort under text',
    'abort with an error under text',
    'abort with a string under text',
    'an ignored failure under text stays unhandled',
  ],
});
