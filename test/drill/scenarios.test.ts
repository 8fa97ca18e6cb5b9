import { it } from 'vitest';
import { PROVIDERS } from '../support/providers';
import { DRILL_TIMEOUT_MS, expectDrillToPass } from './verdict';

const STORIES = PROVIDERS.flatMap(({ id, fixtures }) => fixtures.scenarios.map((each) => ({ ...each, provider: id })));

/** It has a finish reason and no `[DONE]`, which is also how OpenAI's own client passes a reply on to a page. */
const DISPUTED = ['llamacpp: a finish with no end'];

it('the change drill, on every provider’s scenarios', () => expectDrillToPass(STORIES, DISPUTED), DRILL_TIMEOUT_MS);
