/** Runs each site's `marker-cases.ts`: rows of a name, the page's HTML, the fields expected, and optionally its URL. */
import { JSDOM } from 'jsdom';
import { describe, expect, it } from 'vitest';

for (const [path, cases] of Object.entries(
  import.meta.glob('./*/marker-cases.ts', { eager: true, import: 'default' }),
)) {
  const id = path.split('/')[1];
  const { markers } = await import(`../../lib/providers/${id}/markers.ts`);

  describe(id, () => {
    it.for(cases)('reads %s', ([, html, expected, url]) => {
      const { document } = new JSDOM(html, { url }).window;
      const stopControls = [...document.querySelectorAll(markers.stopControl ?? ':not(*)')].map(
        (each) => each.outerHTML,
      );
      const reading = { ...markers.read(document), stopControls };
      expect(Object.fromEntries(Object.keys(expected).map((field) => [field, reading[field]]))).toEqual(expected);
    });
  });
}
