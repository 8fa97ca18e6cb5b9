import { needsConda } from '../support/install';
import { expectFinally, expectOnly } from '../support/outcome';
import { expectReadAt, testOfUi } from './fixtures';
import { CHAINLIT, prepareChainlit } from './servers';

needsConda(CHAINLIT);

const test = testOfUi(prepareChainlit, '#chat-input');
const WENT_QUIET = { state: 'stalled', reason: 'went_quiet', confidence: 'inferred' } as const;

test('Chainlit is read by its socket’s activity', async ({ turnwatch, tab }) => {
  await test.step('a turn that pauses goes quiet only at its end', async () => {
    const call = (await tab.prompt('First')).say();
    await expectFinally(turnwatch, { state: 'running', confidence: 'inferred' }, []);
    call.finish();
    await expectOnly(turnwatch, WENT_QUIET, ['Went quiet']);
    await expectReadAt(turnwatch, 'activity');
  });

  await test.step('a second turn has its own alert, whatever keep-alives pass', async () => {
    const call = (await tab.prompt('Second')).say();
    await expectOnly(turnwatch, { state: 'running' }, ['Went quiet']);
    call.finish();
    await expectFinally(turnwatch, WENT_QUIET, ['Went quiet', 'Went quiet']);
  });
});
