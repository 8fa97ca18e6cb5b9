/** Draws the extension's icons into public/icons: a speech bubble that is a watch, with dots while anything runs. */
import { chromium } from '@playwright/test';
import { requireBrowser } from './browser/install';

const BUBBLE = 'M8 .5a7.5 7.5 0 1 1 0 15H1.5a1 1 0 0 1-1-1V8A7.5 7.5 0 0 1 8 .5Z';
const HANDS =
  '<path d="M8 4v4l3 2" fill="none" stroke="#fff" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"/>';
const DOTS = [4.25, 8, 11.75].map((x) => `<circle cx="${x}" cy="8" r="1.35" fill="#fff"/>`).join('');

const ICONS = [
  { prefix: '', sizes: [16, 32, 48, 128], color: '#6157e8', face: HANDS },
  { prefix: 'running-', sizes: [16, 32], color: '#0b84e8', face: DOTS },
];

const browser = await chromium.launch({ executablePath: requireBrowser() });
const page = await browser.newPage();
for (const { prefix, sizes, color, face } of ICONS) {
  for (const size of sizes) {
    await page.setContent(
      `<svg width="${size}" viewBox="0 0 16 16"><path d="${BUBBLE}" fill="${color}"/>${face}</svg>`,
    );
    await page.locator('svg').screenshot({ path: `public/icons/${prefix}${size}.png`, omitBackground: true });
  }
}
await browser.close();
