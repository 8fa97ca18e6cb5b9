import { test } from '@playwright/test';
import { findFirefox } from '../../scripts/browser/find';
import { FIREFOX_BUILD } from '../../scripts/build-folder';
import { COMPANION_BUILD, copyWithPermission, expectLink } from '../companion/browser';
import { Home } from '../companion/home';
import { addonId } from '../firefox/launch';
import { FirefoxTurnwatch } from '../firefox/turnwatch';
import { needs } from '../real/support/install';
import { Desk } from './support/desk';
import { Inbox, needsTmux } from './support/fixtures';
import { claudeCode } from './support/programs/claude-code';
import * as story from './support/stories';

needsTmux();
needs(findFirefox() !== undefined, 'Found no Firefox. Install it, or set TURNWATCH_FIREFOX to its path.');

test('Claude Code, through Firefox', async ({ headless }) => {
  const home = new Home(COMPANION_BUILD);
  const desk = await Desk.prepare(claudeCode, home);
  const build = copyWithPermission(FIREFOX_BUILD, home.at('extension'));
  const port = Number(new URL(desk.model.origin).port);
  const turnwatch = new FirefoxTurnwatch({ port, headed: !headless, build, env: home.env });
  try {
    await turnwatch.launch();
    home.turnwatch(['connect', '--extension-id', addonId(FIREFOX_BUILD)]);
    await turnwatch.updateSettings({ agents: { enabled: true } });
    await expectLink(turnwatch, 'connected');
    const scene = { desk, inbox: new Inbox(turnwatch), session: await desk.open().ready() };
    await story.plainTurn(scene);
    await story.approval(scene);
    await story.refusal(scene);
    await scene.session.prompt();
    await scene.inbox.running();
    await scene.session.kill();
    await scene.inbox.lostTrack();
  } finally {
    await turnwatch.close();
    await desk.close();
    home.remove();
  }
});
