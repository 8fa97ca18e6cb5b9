import { it } from 'vitest';
import { DRILL_TIMEOUT_MS, expectDrillToPass } from '../drill/verdict';
import { CASES } from './cases';

it('the change drill, on the recordings', () => expectDrillToPass(CASES), DRILL_TIMEOUT_MS);
