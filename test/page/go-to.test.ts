// @vitest-environment jsdom
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { goTo } from '../../lib/page/relay/go-to';

const { origin } = location;
const assign = vi.fn();
let routed: string[];

function router(event) {
  event.preventDefault();
  routed.push(event.target.id);
}

function ask(html, details = {}) {
  document.body.innerHTML = html;
  const request = { url: `${origin}/c/abc`, threadId: 'abc', mayLoad: false, expiresAt: Number.POSITIVE_INFINITY };
  return goTo({ type: 'go_to', ...request, ...details });
}

beforeEach(() => {
  routed = [];
  assign.mockClear();
  vi.stubGlobal('location', { origin, assign });
  Element.prototype.checkVisibility = function (this: HTMLElement) {
    return !this.hidden;
  };
  document.addEventListener('click', router);
});
afterEach(() => document.removeEventListener('click', router));

it("clicks only the page's own link to that thread", () => {
  const others = `<a href="/c/abcd"></a><a href="https://other.test/c/abc"></a><a href="/c/abc" target="_blank"></a>
    <a href="/c/abc?delete"></a><a href="/c/abc" download></a>`;
  expect(ask(others)).toBe(false);
  expect(ask(`${others}<a id="own" href="/project/c/abc"></a><textarea hidden>captcha</textarea>`)).toBe(true);
  expect(routed).toEqual(['own']);
});

it.each([
  ['a draft', '<textarea>Dear</textarea>', {}],
  ['a request that came too late', '', { expiresAt: 0 }],
  ['another site', '', { url: 'https://other.test/c/abc' }],
])('stays where it is for %s', (_name, html, details) => {
  expect(ask(`<a href="/c/abc"></a>${html}`, { mayLoad: true, ...details })).toBe(false);
  expect([routed, assign.mock.calls]).toEqual([[], []]);
});

it('loads the page only when it may, also by a link that no router takes', () => {
  document.removeEventListener('click', router);
  expect(ask('<a href="/c/abc"></a>')).toBe(false);
  expect(assign).not.toHaveBeenCalled();
  expect(ask('', { mayLoad: true })).toBe(true);
  expect(String(assign.mock.calls)).toBe(`${origin}/c/abc`);
});
