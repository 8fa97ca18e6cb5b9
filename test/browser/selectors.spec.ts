/** The unit tests match selectors with jsdom's engine, which differs from a browser's over `:has` and namespaces. */
import { PROVIDERS } from '../support/providers';
import { expect, testInSharedBrowser as test } from './support/fixtures';

test('every selector tells its fixture from its look-alike in a real browser', async ({ stage }) => {
  const page = await stage.turnwatch.open('https://elsewhere.test/');
  const cases = PROVIDERS.flatMap(({ id, adapter, fixtures }) =>
    Object.entries(adapter.markers?.selectors ?? {}).flatMap(([name, selector]) => {
      const { match, lookAlike } = fixtures.selectors[name];
      const pages = [match, match.replaceAll('<use href', '<use xlink:href'), lookAlike];
      return pages.map((html) => ({ name: `${id} ${name}`, selector, html, matches: html !== lookAlike }));
    }),
  );
  const wrong = await page.evaluate(
    (cases) =>
      cases.filter(({ selector, html, matches }) => {
        document.body.innerHTML = html;
        return (document.querySelector(selector) !== null) !== matches;
      }),
    cases,
  );
  expect(cases).not.toEqual([]);
  expect(wrong).toEqual([]);
});
