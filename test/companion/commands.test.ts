import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { FIREFOX_EXTENSION_ID } from '../../lib/messages/companion';
import { withBuiltCompanion } from './built';
import { EXTENSION_ID, type Home } from './home';

const newHome = withBuiltCompanion();

const OTHER_ID = 'p'.repeat(32);
const MANIFEST = 'NativeMessagingHosts/turnwatch.companion.json';
const SETTINGS = '.gemini/settings.json';
const AWKWARD = `it's "$(touch x)" 집 `;

function furnished(name?: string): Home {
  const home = newHome(name);
  home.write(SETTINGS, '\uFEFF{\r\n  // mine\r\n  "theme": "dark"\r\n}\r\n');
  home.write('.config/opencode/opencode.json', '{}');
  return home;
}

function hookCommand(home: Home): string {
  return JSON.parse(/"command": (".*")/.exec(home.read(SETTINGS))?.[1] ?? '');
}

const rows = (home: Home) => JSON.parse(home.turnwatch(['status', '--json']).stdout).threads;

describe('connect', () => {
  it('says what it changed, changes nothing the second time, and is undone exactly', () => {
    const home = furnished(AWKWARD);
    const before = home.contents();
    const first = home.connect();
    expect(first).toMatchObject({ status: 0, stderr: '' });
    const connected = home.contents();
    for (const file of [SETTINGS, `profile/${MANIFEST}`, '.config/opencode/plugins'])
      expect(first.stdout).toContain(home.at(file));
    const shared = Object.entries(connected).filter(([name, { mode }]) => !(name in before) && mode & 0o077);
    expect(shared).toEqual([]);

    expect(home.connect().stdout).not.toMatch(/^(Added|Registered|Copied)/m);
    expect(home.contents()).toEqual(connected);
    expect(home.turnwatch(['doctor']).status).toBe(0);

    expect(home.turnwatch(['disconnect'])).toMatchObject({ status: 0, stderr: '' });
    expect(home.contents()).toEqual(before);
    expect(home.turnwatch(['disconnect']).stdout).toContain('nothing changed');
  });

  it.runIf(process.platform === 'linux')('registers with the browsers that it finds, for each id given', () => {
    const home = newHome();
    const connect = (id) => home.turnwatch(['connect', '--extension-id', id]);
    expect(connect(EXTENSION_ID)).toMatchObject({ status: 1, stderr: expect.stringContaining('--user-data-dir') });
    expect(connect('abc')).toMatchObject({ status: 1, stderr: expect.stringContaining('Copy it from') });
    expect(home.contents()).toEqual({});

    for (const folder of ['.config/chromium', '.mozilla']) mkdirSync(home.at(folder), { recursive: true });
    for (const id of [EXTENSION_ID, OTHER_ID]) connect(id);
    expect(JSON.parse(home.read(`.config/chromium/${MANIFEST}`))).toMatchObject({
      path: home.hostLauncher,
      allowed_origins: [`chrome-extension://${EXTENSION_ID}/`, `chrome-extension://${OTHER_ID}/`],
    });
    const firefox = JSON.parse(home.read('.mozilla/native-messaging-hosts/turnwatch.companion.json'));
    expect(firefox.allowed_extensions).toEqual([FIREFOX_EXTENSION_ID]);
    expect(readdirSync(home.at('.config'))).toEqual(['chromium']);
  });

  it('does the rest when a folder cannot be made, and doubts a folder that no browser has used', () => {
    const home = furnished();
    home.write('profile', 'not a folder');
    const before = home.contents();
    const { status, stdout, stderr } = home.connect();
    expect([status, stderr]).toEqual([1, expect.stringContaining('not registered with the browser profile')]);
    expect(stdout).toMatch(/No browser seems to have used that folder[\s\S]*Added the hooks/);
    expect(home.turnwatch(['disconnect']).status).toBe(0);
    expect(home.contents()).toEqual(before);
  });

  it.each([{ enabled: false }, { disabled: ['turnwatch'] }])('says that hooks are off by %j', (hooksConfig) => {
    const home = newHome();
    home.write(SETTINGS, '{}');
    home.connect();
    home.write(SETTINGS, JSON.stringify({ ...JSON.parse(home.read(SETTINGS)), hooksConfig }));
    expect(home.connect()).toMatchObject({ status: 1, stderr: expect.stringContaining('"hooksConfig.') });
    expect(home.turnwatch(['doctor']).stdout).toMatch(/^broken +Gemini CLI.*"hooksConfig\./m);
  });

  it("leaves alone a broken settings file and the user's own plugin, and does the rest", () => {
    const home = newHome();
    const files = { [SETTINGS]: '{ "theme": }', '.config/opencode/plugins/turnwatch.js': '// my turnwatch plugin' };
    for (const [file, text] of Object.entries(files)) home.write(file, text);
    const { status, stderr } = home.connect();
    expect(status).toBe(1);
    expect(stderr).toMatch(/left .*settings.json untouched: .*line 1, column 12/);
    expect(existsSync(home.at('profile', MANIFEST))).toBe(true);
    expect(home.turnwatch(['disconnect']).status).toBe(0);
    for (const [file, text] of Object.entries(files)) expect(home.read(file)).toBe(text);
  });

  it('is undone in the agents even after the data folder was deleted', () => {
    const home = furnished();
    const settings = home.read(SETTINGS);
    home.connect();
    rmSync(home.dataFolder, { recursive: true });
    home.turnwatch(['disconnect']);
    expect(home.read(SETTINGS)).toBe(settings);
    expect(readdirSync(home.at('.config/opencode/plugins'))).toEqual([]);
  });
});

it('a hook works after the checkout has moved, keeps no text, and is silent whatever happens', () => {
  const home = furnished(AWKWARD);
  copyFileSync(home.program, home.at('checkout.mjs'));
  home.run(process.execPath, ['checkout.mjs', 'connect', '--extension-id', EXTENSION_ID, '--user-data-dir', 'profile']);
  rmSync(home.at('checkout.mjs'));
  const hook = (input) => home.run('/bin/sh', ['-c', hookCommand(home)], { input, env: { HOME: home.path } });
  const silent = { status: 0, stdout: '', stderr: '' };
  const event = { hook_event_name: 'BeforeAgent', session_id: 'abc', cwd: home.path, prompt: 'a secret plan' };

  expect(hook(JSON.stringify(event))).toEqual(silent);
  expect(rows(home)).toMatchObject([{ provider: 'gemini-cli', threadId: 'abc' }]);
  expect(JSON.stringify(home.contents())).not.toContain('secret plan');
  expect(home.turnwatch(['hook', 'gemini-cli'], { input: '{"torn' })).toEqual(silent);
  rmSync(home.dataFolder, { recursive: true });
  expect(hook(JSON.stringify(event))).toEqual(silent);
  expect(existsSync(home.dataFolder)).toBe(false);
});

it('doctor names each broken link with its mend', () => {
  const home = furnished();
  const faults = () => home.turnwatch(['doctor']).stdout.match(/^broken.*\n.*/gm);
  expect(home.turnwatch(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringContaining('not installed') });
  home.connect();
  rmSync(home.at('profile', MANIFEST));
  chmodSync(join(home.dataFolder, 'turnwatch-host'), 0o600);
  home.write(SETTINGS, '{}');
  expect(faults()).toEqual([
    expect.stringMatching(/does not start.*\n.*turnwatch connect/),
    expect.stringMatching(/Not registered.*missing.*\n.*turnwatch connect/),
    expect.stringMatching(/Gemini CLI lacks its hooks.*\n.*turnwatch connect/),
  ]);
  home.connect();
  expect(faults()).toBeNull();
});

describe('report and status', () => {
  it('conclude with no browser, the most pressing first', () => {
    const home = newHome();
    expect(rows(home)).toEqual([]);
    for (const session of ['done', 'failed', 'asking']) home.report(session, 'send');
    home.report('done', 'complete');
    home.report('failed', 'fail', ['--reason', 'rate_limit']);
    home.report('asking', 'ask');
    expect(rows(home)).toMatchObject([
      { provider: 'builder', threadId: 'failed', state: 'blocked', reason: 'rate_limit', url: null },
      { threadId: 'asking', state: 'waiting_for_user' },
      { threadId: 'done', state: 'completed' },
    ]);
  });

  it("work in the manual's example", () => {
    const home = newHome();
    home.connect();
    const script = /```sh\n(#!.*?)```/s.exec(readFileSync('docs/agents.md', 'utf8'))?.[1] ?? '';
    const env = { ...home.env, PATH: `${home.dataFolder}:${home.env.PATH}` };
    const watched = (command) => home.run('sh', [home.write('watched', script), command], { env }).status;
    expect([watched('true'), watched('false')]).toEqual([0, 1]);
    expect(rows(home)).toMatchObject([
      { title: 'false', state: 'blocked', reason: 'execution' },
      { title: 'true', state: 'completed' },
    ]);
  });

  it('take an event from a folder that has been deleted', () => {
    const home = newHome();
    const report = [process.execPath, home.program, 'report', '--provider', 'builder', '--session', 's', 'complete'];
    home.run('sh', ['-c', 'mkdir gone && cd gone && rmdir ../gone && exec "$@"', 'sh', ...report]);
    expect(rows(home)).toMatchObject([{ state: 'completed', folder: null }]);
  });

  it("print a folder's name as text", () => {
    const home = newHome();
    const name = 'a\x1b]0;x\x07\x9b2J';
    mkdirSync(home.at(name));
    home.report('s', 'send', [], { cwd: home.at(name) });
    const [table, json] = [[], ['--json']].map((flags) => home.turnwatch(['status', ...flags]).stdout);
    expect(table).toMatch(/^running .*builder +a\\u001b]0;x/m);
    expect(JSON.parse(json).threads[0].project).toBe(name);
    expect(`${table}${json}`.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
  });

  it.each([
    [['--provider', 'builder', '--session', 's', 'finish'], /Allowed choices/],
    [['--provider', 'builder', 'send'], /--session/],
    [['--provider', '../up', '--session', 's', 'send'], /provider/],
    [['--provider', 'builder', '--session', 's', 'fail', '--reason', 'tired'], /reason/],
  ])('refuse %j', (args, complaint) => {
    const home = newHome();
    expect(home.turnwatch(['report', ...args])).toMatchObject({ status: 1, stderr: expect.stringMatching(complaint) });
    expect(home.contents()).toEqual({});
  });
});
