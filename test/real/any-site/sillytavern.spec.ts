import { expectFinally, expectOnly } from '../support/outcome';
import { expectReadAt, testOfUi } from './fixtures';
import { prepareSillyTavern } from './servers';

/** The form loses this class once the model is connected. */
const test = testOfUi(prepareSillyTavern, '#send_form:not(.no-connection) #send_textarea');

test('SillyTavern is read by its protocol', async ({ turnwatch, tab }) => {
  const idle = () => tab.visit((page) => page.locator('#send_but').waitFor());

  await test.step('its drawers, search and characters start nothing', async () => {
    await tab.visit(async (page) => {
      await page.locator('#rightNavDrawerIcon').click();
      await page.locator('#rm_button_search').click();
      await page.locator('#character_search_bar').fill('Sera');
      await page.keyboard.press('Enter');
      await page.locator('.character_select', { hasText: 'Seraphina' }).click();
      await page.locator('#chat .mes', { hasText: 'Seraphina' }).first().waitFor();
    });
    await turnwatch.settle(tab.page);
    test.expect(await turnwatch.rows()).toEqual([]);
  });

  await test.step('a plain turn', async () => {
    const call = (await tab.prompt('First')).say();
    await expectOnly(turnwatch, { state: 'running', confidence: 'explicit' }, []);
    call.finish();
    await expectFinally(turnwatch, { state: 'completed', confidence: 'explicit' }, ['Finished']);
    await expectReadAt(turnwatch, 'protocol');
  });

  await test.step('a Stop', async () => {
    await idle();
    (await tab.prompt('Second')).say();
    await expectOnly(turnwatch, { state: 'running', confidence: 'explicit' }, ['Finished']);
    await tab.visit((page) => page.locator('#mes_stop').click());
    await expectOnly(turnwatch, { state: 'inactive', reason: 'stopped' }, ['Finished']);
  });

  await test.step('an error inside the stream', async () => {
    await idle();
    (await tab.prompt('Third')).say().failMidway();
    await expectOnly(turnwatch, { state: 'blocked', reason: 'provider' }, ['Finished', 'Blocked']);
  });

  await test.step('a refusal', async () => {
    await idle();
    (await tab.prompt('Fourth')).refuse(429);
    await expectFinally(turnwatch, { state: 'blocked', reason: 'rate_limit' }, ['Finished', 'Blocked', 'Blocked']);
  });
});
