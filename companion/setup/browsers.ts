/** Where each browser looks for the manifest of a native messaging host. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { HOST_NAME } from '../../lib/messages/companion';
import { dataPaths, type Machine } from '../machine';

export interface Registration {
  browser: string;
  family: 'chromium' | 'firefox';
  manifest: string;
  /** On Windows, the key that points to the manifest. */
  registryKey?: string;
}

export interface Browser {
  /** One of these exists once the browser has been run. */
  folders: string[];
  registrations: Registration[];
}

const CHROME = { name: 'Chrome', linux: 'google-chrome', macos: 'Google/Chrome', windows: 'Google/Chrome' };
const BRAVE_FOLDER = 'BraveSoftware/Brave-Browser';
const BRAVE = { name: 'Brave', linux: BRAVE_FOLDER, macos: BRAVE_FOLDER, windows: BRAVE_FOLDER };
const CHROMIUM_FAMILY = [
  CHROME,
  { name: 'Chromium', linux: 'chromium', macos: 'Chromium', windows: 'Chromium' },
  { name: 'Edge', linux: 'microsoft-edge', macos: 'Microsoft Edge', windows: 'Microsoft/Edge' },
  BRAVE,
];
type Vendor = typeof CHROME;

const MANIFEST = `${HOST_NAME}.json`;

function configFolder({ platform, home, env }: Machine): string {
  if (platform === 'darwin') return join(home, 'Library/Application Support');
  if (platform === 'win32') return env.LOCALAPPDATA || join(home, 'AppData/Local');
  return env.XDG_CONFIG_HOME || join(home, '.config');
}

function userDataFolder(machine: Machine, { linux, macos, windows }: Vendor): string {
  if (machine.platform === 'win32') return join(configFolder(machine), windows, 'User Data');
  return join(configFolder(machine), machine.platform === 'darwin' ? macos : linux);
}

function inRegistry(machine: Machine, browser: string, family: Registration['family'], vendor: string): Registration {
  const registryKey = `HKCU/Software/${vendor}/NativeMessagingHosts/${HOST_NAME}`.replaceAll('/', '\\');
  return { browser, family, manifest: join(dataPaths(machine).manifests, `${family}.json`), registryKey };
}

function inUserData(browser: string, folder: string): Registration {
  return { browser, family: 'chromium', manifest: join(folder, 'NativeMessagingHosts', MANIFEST) };
}

function chromiumBrowser(machine: Machine, vendor: Vendor): Browser {
  // Outside Linux, Brave reads Chrome's registrations, in some versions instead of its own.
  const places = vendor === BRAVE && machine.platform !== 'linux' ? [BRAVE, CHROME] : [vendor];
  const registrations = places.map((place) =>
    machine.platform === 'win32'
      ? inRegistry(machine, vendor.name, 'chromium', place.windows)
      : inUserData(vendor.name, userDataFolder(machine, place)),
  );
  return { folders: [userDataFolder(machine, vendor)], registrations };
}

export function firefox(machine: Machine): Browser {
  const { platform, home, env } = machine;
  const config = configFolder(machine);
  const inFolder = (folder: string): Registration[] => [
    { browser: 'Firefox', family: 'firefox', manifest: join(folder, MANIFEST) },
  ];
  if (platform === 'win32') {
    const folders = [join(env.APPDATA || join(home, 'AppData/Roaming'), 'Mozilla/Firefox')];
    return { folders, registrations: [inRegistry(machine, 'Firefox', 'firefox', 'Mozilla')] };
  }
  if (platform === 'darwin') {
    return {
      folders: [join(config, 'Firefox')],
      registrations: inFolder(join(config, 'Mozilla/NativeMessagingHosts')),
    };
  }
  const folders = [join(home, '.mozilla'), join(config, 'mozilla')];
  return { folders, registrations: inFolder(join(home, '.mozilla/native-messaging-hosts')) };
}

export function knownBrowsers(machine: Machine): Browser[] {
  return [...CHROMIUM_FAMILY.map((vendor) => chromiumBrowser(machine, vendor)), firefox(machine)];
}

export function installedBrowsers(machine: Machine): Browser[] {
  return knownBrowsers(machine).filter(({ folders }) => folders.some(existsSync));
}

/** For a browser started with `--user-data-dir`. On Windows that folder has no say, and any of them may use it. */
export function registrationsForUserData(machine: Machine, folder: string): Registration[] {
  if (machine.platform !== 'win32') return [inUserData('the browser profile', folder)];
  return CHROMIUM_FAMILY.map(({ name, windows }) => inRegistry(machine, name, 'chromium', windows));
}
