import { needsConda } from '../support/install';
import { expectFinally, expectOnly } from '../support/outcome';
import { expectReadAt, testOfUi } from './fixtures';
import { GRADIO, prepareGradio } from './servers';

needsConda(GRADIO);

const test = testOfUi(prepareGradio, 'textarea:enabled');
const WENT_QUIET = { state: 'stalled', reason: 'went_quiet', confidence: 'inferred' } as const;

test('Gradio is read by its activity', async ({ turnwatch, tab, model }) => {
  await test.step('a turn that pauses goes quiet only at its end', async () => {
    const call = (await tab.prompt('First')).say();
    await expectFinally(turnwatch, { state: 'running', confidence: 'inferred' }, []);
    call.finish();
    await expectOnly(turnwatch, WENT_QUIET, ['Went quiet']);
    await expectReadAt(turnwatch, 'activity');
  });

  await test.step('a second turn has its own alert', async () => {
    await tab.send('Second');
    const call = (await model.called('Second')).say();
    await expectOnly(turnwatch, { state: 'running' }, ['Went quiet']);
    call.finish();
    await expectFinally(turnwatch, WENT_QUIET, ['Went quiet', 'Went quiet']);
  });
});
