import { describe, expect, it } from 'vitest';
import { findBrowser, hasDisplay, type Machine } from '../../scripts/browser/find';

const ENVIRONMENTS = {
  linux: { PATH: '/usr/local/bin::/usr/bin' },
  darwin: { PATH: '/usr/bin', HOME: '/Users/me' },
  win32: {
    PATH: 'C:\\Windows;D:\\Tools',
    PROGRAMFILES: 'C:\\Program Files',
    'PROGRAMFILES(X86)': 'C:\\Program Files (x86)',
    LOCALAPPDATA: 'C:\\Users\\me\\AppData\\Local',
  },
};

function machine(platform: keyof typeof ENVIRONMENTS, files: string[], env = {}): Machine {
  return { platform, env: { ...ENVIRONMENTS[platform], ...env }, exists: (path) => files.includes(path) };
}

describe('findBrowser', () => {
  it.each([
    ['linux', '/usr/bin/chromium'],
    ['linux', '/usr/local/bin/google-chrome-stable'],
    ['linux', '/opt/microsoft/msedge/msedge'],
    ['darwin', '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'],
    ['darwin', '/Users/me/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge'],
    ['win32', 'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe'],
    ['win32', 'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe'],
    ['win32', 'C:\\Users\\me\\AppData\\Local\\Chromium\\Application\\chrome.exe'],
  ] as const)('finds on %s: %s', (platform, path) => {
    expect(findBrowser('/downloaded', machine(platform, [path, '/downloaded']))).toBe(path);
  });

  it('takes the fallback only if it exists', () => {
    expect(findBrowser('/downloaded', machine('linux', ['/downloaded']))).toBe('/downloaded');
    expect(findBrowser('/downloaded', machine('linux', []))).toBeUndefined();
  });

  it.each([
    ['linux', '/opt/beta/chrome', '/opt/beta/chrome'],
    ['linux', 'brave', '/usr/bin/brave'],
    ['win32', '"D:\\My Apps\\chrome.exe" ', 'D:\\My Apps\\chrome.exe'],
    ['win32', 'msedge', 'D:\\Tools\\msedge.exe'],
  ] as const)('obeys the setting on %s: %s', (platform, TURNWATCH_BROWSER, path) => {
    expect(findBrowser(undefined, machine(platform, [path, '/usr/bin/chromium'], { TURNWATCH_BROWSER }))).toBe(path);
  });

  it('refuses a setting that names nothing, rather than run another browser', () => {
    const mistyped = machine('linux', ['/usr/bin/chromium'], { TURNWATCH_BROWSER: '/opt/chorme' });
    expect(() => findBrowser(undefined, mistyped)).toThrow('TURNWATCH_BROWSER is set to /opt/chorme');
  });
});

it.each([
  ['linux', {}, false],
  ['linux', { DISPLAY: ':0' }, true],
  ['linux', { WAYLAND_DISPLAY: 'wayland-0' }, true],
  ['darwin', {}, true],
  ['darwin', { SSH_CONNECTION: 'remote' }, false],
  ['win32', {}, true],
] as const)('hasDisplay on %s with %o is %s', (platform, env, expected) => {
  expect(hasDisplay(machine(platform, [], env))).toBe(expected);
});
