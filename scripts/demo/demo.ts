import { withTurnwatch } from '../../test/browser/support/fixtures';
import type { Stage } from '../../test/browser/support/player';
import { tour } from './tour';

const INVITATION = `
That is all seven states. Click a row or a notification, or send a prompt of your own in any tab:
the words long, ask, fail, hang and cut choose how its turn goes. Close the browser, or press Ctrl+C, to stop.`;

async function present(stage: Stage): Promise<void> {
  console.log('The demo runs on stand-in sites, with short clocks and a throwaway profile.\n');
  const control = await stage.turnwatch.control();
  await control.evaluate(async () =>
    chrome.sidePanel.open({ windowId: Number((await chrome.windows.getCurrent()).id) }),
  );
  for await (const { state, prompt } of tour(stage)) console.log(`  ${state.padEnd(18)}${prompt}`);
  await control.close();
  console.log(INVITATION);
}

export function runDemo(): Promise<void> {
  return withTurnwatch({ headed: true }, async (turnwatch, server) => {
    const interrupted = new Promise<void>((resolve) => process.once('SIGINT', resolve));
    present({ turnwatch, server }).catch((error: Error) => {
      if (turnwatch.context.browser()?.isConnected())
        console.log(`\nThe tour ended early: ${error.message.split('\n')[0]}`);
    });
    await Promise.race([turnwatch.exited, interrupted]);
  });
}
