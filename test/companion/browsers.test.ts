import { describe, expect, it } from 'vitest';
import { knownBrowsers, registrationsForUserData } from '../../companion/setup/browsers';
import { launcherScript } from '../../companion/setup/launchers';

const machine = (platform, env = {}) => ({ platform, home: '/h', env, dataFolder: '/data' });
const places = (on) =>
  knownBrowsers(on).flatMap(({ registrations }) =>
    registrations.map(({ browser, manifest, registryKey }) => `${browser} ${registryKey ?? manifest}`),
  );

describe('host manifests', () => {
  it('follow XDG_CONFIG_HOME on Linux', () => {
    expect(places(machine('linux', { XDG_CONFIG_HOME: '/c' }))).toEqual([
      'Chrome /c/google-chrome/NativeMessagingHosts/turnwatch.companion.json',
      'Chromium /c/chromium/NativeMessagingHosts/turnwatch.companion.json',
      'Edge /c/microsoft-edge/NativeMessagingHosts/turnwatch.companion.json',
      'Brave /c/BraveSoftware/Brave-Browser/NativeMessagingHosts/turnwatch.companion.json',
      'Firefox /h/.mozilla/native-messaging-hosts/turnwatch.companion.json',
    ]);
  });

  it("are in Application Support on macOS, where Brave also reads Chrome's", () => {
    const inner = /\/h\/Library\/Application Support\/(.*)\/NativeMessagingHosts\/turnwatch.companion.json/;
    expect(places(machine('darwin')).map((place) => place.replace(inner, '$1'))).toEqual([
      'Chrome Google/Chrome',
      'Chromium Chromium',
      'Edge Microsoft Edge',
      'Brave BraveSoftware/Brave-Browser',
      'Brave Google/Chrome',
      'Firefox Mozilla',
    ]);
  });

  it('are named in the registry on Windows, whatever the profile', () => {
    const inner = /HKCU\\Software\\(.*)\\NativeMessagingHosts\\turnwatch.companion/;
    expect(places(machine('win32')).map((place) => place.replace(inner, '$1'))).toEqual([
      'Chrome Google\\Chrome',
      'Chromium Chromium',
      'Edge Microsoft\\Edge',
      'Brave BraveSoftware\\Brave-Browser',
      'Brave Google\\Chrome',
      'Firefox Mozilla',
    ]);
    const manifests = registrationsForUserData(machine('win32'), '/profile').map(({ manifest }) => manifest);
    expect(new Set(manifests)).toEqual(new Set(['/data/manifests/chromium.json']));
  });
});

it("keeps Node's path as text in the Windows launcher", () => {
  const script = launcherScript(machine('win32'), 'C:\\100% & 노드\\node.exe', 'host');
  expect(script).toContain('chcp 65001 >nul\r\n');
  expect(script).toContain('set "NODE=C:\\100%% & 노드\\node.exe"\r\n');
});
