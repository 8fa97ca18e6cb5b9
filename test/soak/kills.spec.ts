import { test } from '../browser/support/fixtures';
import { endTurnsUnderFire } from '../browser/support/kills';

test('killed around 200 ends, the worker loses no alert and doubles none', ({ stage }) =>
  endTurnsUnderFire(stage, 200));
