/** The built extension and the built companion, in a browser under a throwaway home. */
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import type { LinkState } from '../../lib/messages/companion';
import { CHROME_BUILD, OUT_DIR } from '../../scripts/build-folder';
import { withTurnwatch } from '../browser/support/fixtures';
import type { Stage } from '../browser/support/player';
import { POLLING, type Turnwatch } from '../browser/support/turnwatch';
import { Home } from './home';

export const COMPANION_BUILD = join(OUT_DIR, 'turnwatch.mjs');

export interface CompanionStage extends Stage {
  home: Home;
}

interface Options {
  args?: string[];
  headed?: boolean;
  /** How far the user has come. By default the companion is connected. */
  setUp?: 'nothing' | 'permitted' | 'connected';
}

/** A headless browser cannot grant an optional permission, so in this copy it is a required one. */
export function copyWithPermission(build: string, copy: string): string {
  cpSync(build, copy, { recursive: true });
  const file = join(copy, 'manifest.json');
  const manifest = JSON.parse(readFileSync(file, 'utf8'));
  manifest.permissions.push('nativeMessaging');
  manifest.optional_permissions = manifest.optional_permissions.filter((name: string) => name !== 'nativeMessaging');
  writeFileSync(file, JSON.stringify(manifest));
  return copy;
}

/** What a window needs of the desktop. It has no part in where agents are looked for. */
export function desktopVariables(): NodeJS.ProcessEnv {
  const { DISPLAY, WAYLAND_DISPLAY, XAUTHORITY, XDG_RUNTIME_DIR, DBUS_SESSION_BUS_ADDRESS, HOME = '' } = process.env;
  const authority = XAUTHORITY ?? join(HOME, '.Xauthority');
  return { DISPLAY, WAYLAND_DISPLAY, XAUTHORITY: authority, XDG_RUNTIME_DIR, DBUS_SESSION_BUS_ADDRESS };
}

export async function expectLink(turnwatch: Turnwatch, link: LinkState): Promise<void> {
  const read = async () => (await turnwatch.snapshot()).companion?.link;
  await expect.poll(read, { ...POLLING, timeout: 30_000 }).toBe(link);
}

export async function connectCompanion({ turnwatch, home }: CompanionStage): Promise<void> {
  expect(home.connect(turnwatch.extensionId, turnwatch.profileFolder)).toMatchObject({ status: 0 });
  await turnwatch.updateSettings({ agents: { enabled: true } });
  await expectLink(turnwatch, 'connected');
}

export async function withCompanion(
  { headed, args, setUp = 'connected' }: Options,
  use: (stage: CompanionStage) => Promise<void>,
): Promise<void> {
  const home = new Home(COMPANION_BUILD);
  try {
    const build = setUp === 'nothing' ? CHROME_BUILD : copyWithPermission(CHROME_BUILD, home.at('extension'));
    const env = { ...home.env, ...(headed ? desktopVariables() : {}) };
    await withTurnwatch({ headed, args, build, env }, async (turnwatch, server) => {
      const stage = { turnwatch, server, home };
      if (setUp === 'connected') await connectCompanion(stage);
      await use(stage);
    });
  } finally {
    await home.remove();
  }
}
