import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { describe, expect, it, onTestFinished } from 'vitest';
import { addHooks, backupOf, hasHooks, removeHooks } from '../../companion/setup/hooks';

const command = '/data/turnwatch hook acme || true';
const entry = { hooks: [{ type: 'command', command }] };
const own = { hooks: [{ type: 'command', command: 'say done' }] };

function settings(content?: string | Buffer) {
  const folder = mkdtempSync(join(tmpdir(), 'turnwatch-hooks-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, 'settings.json');
  if (content !== undefined) writeFileSync(file, content);
  const read = () => readFileSync(file, 'utf8');
  const edit = (change) => writeFileSync(file, change(read()));
  return { folder, file, read, edit, hooks: { file, command, entries: { Start: entry, End: entry } } };
}

function strictValue(text: string) {
  const errors = [];
  const value = parse(text.replace(/^\uFEFF/, ''), errors, { allowEmptyContent: true });
  expect(errors).toEqual([]);
  return value ?? {};
}

const COMMENTED = `// mine
{
  "theme": "dark", // easier at night
  "hooks": {
    /* announces */
    "End": [
      ${JSON.stringify(own)} // keep, please
    ],
    "Start": [] // none yet
  } // the end
}
`;

const FILES = {
  comments: COMMENTED,
  'a BOM and CRLF': `\uFEFF${COMMENTED.replaceAll('\n', '\r\n')}`,
  'tabs and no hooks': '{\n\t"theme": "어둡게" // 밤\n}',
  'one line': `{"theme":"dark","hooks":{"End":[${JSON.stringify(own)}]}}`,
  'a comment after the brace': '{ // mine\n  "theme": "dark"\n}\n',
  'a switch among the hooks': '{\n  "theme": "dark",\n  "hooks": { "enabled": true }\n}\n',
};
const BARE = { 'an empty object': '{}\n', nothing: '', 'only a comment': '// later\n', 'only a BOM': '\uFEFF' };

describe('a settings file', () => {
  it.each(Object.entries({ ...FILES, ...BARE }))('with %s gets the hooks last, once, and its bytes back', (_, text) => {
    const { folder, file, read, hooks } = settings(text);
    const before = strictValue(text);
    expect([hasHooks(hooks), addHooks(hooks), addHooks(hooks), hasHooks(hooks)]).toEqual([false, true, false, true]);
    const End = [...(before.hooks?.End ?? []), entry];
    expect(strictValue(read())).toEqual({ ...before, hooks: { ...before.hooks, Start: [entry], End } });
    for (const comment of text.match(/\/\/.*|\/\*.*\*\//g) ?? []) expect(read()).toContain(comment);
    expect(read().startsWith('\uFEFF')).toBe(text.startsWith('\uFEFF'));
    expect(read()).not.toMatch(text.includes('\r') ? /[^\r]\n/ : /\r/);
    expect(readFileSync(backupOf(file), 'utf8')).toBe(text);

    expect([removeHooks(hooks), removeHooks(hooks)]).toEqual([true, false]);
    expect(read()).toBe(text);
    expect(readdirSync(folder)).toEqual(['settings.json']);
  });

  it.each(Object.entries(FILES))('with %s keeps what the user changed in between', (_, text) => {
    const { read, edit, hooks } = settings(text);
    const change = (each) => each.replace('"theme"', '/* new */ "look"');
    addHooks(hooks);
    edit(change);
    removeHooks(hooks);
    expect(read()).toBe(change(text));
  });

  it('keeps every value and comment, wherever the comments stand', () => {
    const { read, edit, hooks } = settings('');
    const tokens = JSON.stringify({ a: 1, hooks: { End: [own], Other: [] }, b: 2 }).split(
      /(?=[{}[\],:])|(?<=[{}[\],:])/,
    );
    const gap = fc.constantFrom('', '', ' ', '\n', '\r\n\t', '/* c, ] */', ' // c, } \n');
    const comments = (text) => text.match(/c, /g)?.length;
    const property = fc.property(fc.array(gap, { minLength: tokens.length, maxLength: tokens.length }), (gaps) => {
      const text = tokens.map((token, index) => gaps[index] + token).join('');
      edit(() => text);
      addHooks(hooks);
      edit((each) => `${each}\n`);
      removeHooks(hooks);
      expect([strictValue(read()), comments(read())]).toEqual([strictValue(text), comments(text)]);
    });
    fc.assert(property, { seed: 13, numRuns: 60 });
  });

  it('keeps a comment before our entry, and a hook that the user put beside or into it', () => {
    const { read, edit, hooks } = settings('{}');
    addHooks(hooks);
    const shared = { hooks: [...entry.hooks, ...own.hooks] };
    const [ours, theirs, both] = [entry, own, shared].map((each) => JSON.stringify(each));
    edit(() => `{"hooks": {"Start": [${theirs}, // why, I wonder\n${ours}], "End": [${both}, ${theirs}]}}`);
    removeHooks(hooks);
    expect(strictValue(read())).toEqual({ hooks: { Start: [own], End: [own, own] } });
    expect(read()).toContain('// why, I wonder');
  });

  it('that did not exist is private, and goes again unless the user has added to it', () => {
    const { file, read, edit, hooks } = settings();
    addHooks(hooks);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    removeHooks(hooks);
    expect(existsSync(file)).toBe(false);

    addHooks(hooks);
    edit((text) => text.replace('{', '{ "theme": "dark",'));
    removeHooks(hooks);
    expect(strictValue(read())).toEqual({ theme: 'dark' });
  });

  it('stays a link, with its mode', () => {
    const { folder, file, hooks } = settings();
    const target = join(folder, 'dotfile');
    writeFileSync(target, '{}');
    chmodSync(target, 0o640);
    symlinkSync(target, file);
    addHooks(hooks);
    expect(readFileSync(target, 'utf8')).toContain(command);
    removeHooks(hooks);
    expect([lstatSync(file).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([true, 0o640]);
  });

  it('stays a link when its target is missing', () => {
    const { folder, file, hooks } = settings();
    symlinkSync(join(folder, 'dotfile'), file);
    expect(() => addHooks(hooks)).toThrow(/link to a file that does not exist/);
    expect(removeHooks(hooks)).toBe(false);
    expect(lstatSync(file).isSymbolicLink()).toBe(true);
  });

  it.each([
    ['{\n  "theme": dark\n}', /line 2, column 12/],
    ['{"theme": "dark",}', /not valid JSON/],
    ['[]', /content is not an object/],
    ['{"hooks": null}', /"hooks" is not an object/],
    ['{"hooks": {"End": {}}}', /"hooks.End" is not an array/],
    ['{"hooks": {}, "hooks": {}}', /"hooks" appears more than once/],
    [Buffer.from('\uFEFF{}', 'utf16le'), /utf-8/],
  ])('is left untouched if it is %j', (content, complaint) => {
    const { folder, file, hooks } = settings(content);
    expect(() => addHooks(hooks)).toThrow(complaint);
    expect(removeHooks(hooks)).toBe(false);
    expect(readFileSync(file)).toEqual(Buffer.from(content));
    expect(readdirSync(folder)).toEqual(['settings.json']);
  });

  it('that broke after connecting keeps its backup, and says so', () => {
    const { file, edit, hooks } = settings('{}');
    addHooks(hooks);
    edit((text) => `${text}}`);
    expect(() => removeHooks(hooks)).toThrow(/not valid JSON/);
    expect(existsSync(backupOf(file))).toBe(true);
  });
});
