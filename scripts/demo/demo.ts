import { withTurnwatch } from '../../test/browser/support/fixtures';
import type { Stage } from '../../test/browser/support/player';
import { type CompanionStage, withCompanion } from '../../test/companion/browser';
import { tourOfAgents } from './agents';
import { tour } from './tour';

const INVITATION = `
That is all seven states. Click a row or a notification, or send a prompt of your own in any tab:
the words long, ask, fail, hang and cut choose how its turn goes. Close the browser, or press Ctrl+C, to stop.`;

async function present(stage: Stage | CompanionStage): Promise<void> {
  console.log('The demo runs on stand-in sites and agents, with short clocks and a throwaway home.\n');
  const control = await stage.turnwatch.control();
  await control.evaluate(async () =>
    chrome.sidePanel.open({ windowId: Number((await chrome.windows.getCurrent()).id) }),
  );
  for await (const { state, prompt } of tour(stage)) console.log(`  ${state.padEnd(18)}${prompt}`);
  if ('home' in stage) {
    for await (const { state, name } of tourOfAgents(stage)) console.log(`  ${state.padEnd(18)}${name} (an agent)`);
  }
  await control.close();
  console.log(INVITATION);
}

async function presentUntilClosed(stage: Stage | CompanionStage): Promise<void> {
  const { turnwatch } = stage;
  const interrupted = new Promise<void>((resolve) => process.once('SIGINT', resolve));
  present(stage).catch((error: Error) => {
    if (turnwatch.context.browser()?.isConnected())
      console.log(`\nThe tour ended early: ${error.message.split('\n')[0]}`);
  });
  await Promise.race([turnwatch.exited, interrupted]);
}

export function runDemo(): Promise<void> {
  // On Windows the companion is registered in the registry, where the demo's would replace the user's own.
  if (process.platform !== 'win32') return withCompanion({ headed: true, setUp: 'permitted' }, presentUntilClosed);
  return withTurnwatch({ headed: true }, (turnwatch, server) => presentUntilClosed({ turnwatch, server }));
}
