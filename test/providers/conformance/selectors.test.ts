import { JSDOM } from 'jsdom';
import { describe, expect, it } from 'vitest';
import { PROVIDERS } from '../../support/providers';

const { document } = new JSDOM('', { url: 'https://example.test/' }).window;

function matches(selector: string, html: string): boolean {
  document.body.innerHTML = html;
  return document.querySelector(selector) !== null;
}

describe.each(PROVIDERS.filter(({ adapter }) => adapter.markers))('$id', ({ adapter: { markers }, fixtures }) => {
  it('has a fixture for each selector, and no other', () => {
    expect(Object.keys(fixtures.selectors).sort()).toEqual(Object.keys(markers.selectors).sort());
  });

  it.each(Object.entries(markers.selectors))('%s matches its fixture and not its look-alike', (name, selector) => {
    const { match, lookAlike } = fixtures.selectors[name];
    expect(matches(selector, match)).toBe(true);
    expect(lookAlike).toMatch(/^</);
    expect(matches(selector, lookAlike)).toBe(false);
  });

  it('reads nothing into a page that it does not know', () => {
    const page = '<main><div role="alert"></div><p>Done.</p><button>Copy</button></main>';
    expect(matches(markers.stopControl ?? ':not(*)', page)).toBe(false);
    const { running, ended, composer, stopped, ask, failure } = markers.read(document);
    expect([running, ended, composer, stopped, ask, failure].filter(Boolean)).toEqual([]);
  });
});
