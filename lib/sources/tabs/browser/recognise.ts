import browser from 'webextension-polyfill';
import { SITES } from '../../../providers/registry';
import type { Sign } from '../../../providers/types';

/** Runs in the page, so it may use nothing from outside itself. */
function findProduct(candidates: { id: string; signs: Sign[] }[]): string | undefined {
  const isThere = (sign: Sign): boolean => {
    if ('selector' in sign) return document.querySelector(sign.selector) !== null;
    if ('global' in sign) return sign.global in window;
    if ('storageKeyPrefix' in sign)
      return Object.keys(localStorage).some((key) => key.startsWith(sign.storageKeyPrefix));
    return performance.getEntriesByType('resource').some(({ name }) => name.includes(sign.requestPath));
  };
  // Storage outlives the product that wrote it, and people run one product after another on the same port.
  const inPage = candidates.find(({ signs }) => signs.some((sign) => !('storageKeyPrefix' in sign) && isThere(sign)));
  return (inPage ?? candidates.find(({ signs }) => signs.some(isThere)))?.id;
}

/** The self-hosted product in a tab. Null also for a page that we may not look at. */
export async function recognise(tabId: number): Promise<string | null> {
  const candidates = SITES.flatMap(({ id, signs }) => (signs ? { id, signs } : []));
  const [found] = await browser.scripting
    .executeScript({ target: { tabId }, world: 'MAIN', func: findProduct, args: [candidates] })
    .catch(() => []);
  return candidates.find(({ id }) => id === found?.result)?.id ?? null;
}
