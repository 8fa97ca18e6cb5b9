import { testTransparency } from '../browser/tap/transparency';
import { test } from './fixtures';

// Both are in docs/page-tap.md, under "What a page could tell".
testTransparency(test, ['read by a new Response', 'reset under text']);
