/** Looks into a tab for a known product, or for a chat of any kind. What runs in the page can use nothing outside itself. */
import browser from 'webextension-polyfill';
import { SITES } from '../../../providers/registry';
import type { Sign } from '../../../providers/types';

/** A single-page app draws itself a while after it has loaded. */
const DRAWN_WITHIN_MS = 5000;

/** With `origin`, a page of any other has no product. */
async function findProduct(
  candidates: { id: string; signs: Sign[] }[],
  origin: string | null,
  waitMs: number,
): Promise<string | undefined> {
  const isThere = (sign: Sign): boolean => {
    if ('selector' in sign) return document.querySelector(sign.selector) !== null;
    if ('global' in sign) return sign.global in window;
    if ('storageKeyPrefix' in sign)
      return Object.keys(localStorage).some((key) => key.startsWith(sign.storageKeyPrefix));
    return performance.getEntriesByType('resource').some(({ name }) => name.includes(sign.requestPath));
  };
  if (origin !== null && origin !== location.origin) return undefined;
  for (const until = Date.now() + waitMs; ; await new Promise((resolve) => setTimeout(resolve, 250))) {
    // Storage outlives the product that wrote it, and people run one product after another on the same port.
    const inPage = candidates.find(({ signs }) => signs.some((sign) => !('storageKeyPrefix' in sign) && isThere(sign)));
    const found = inPage ?? candidates.find(({ signs }) => signs.some(isThere));
    if (found || Date.now() >= until) return found?.id;
  }
}

/** A chat has a field for free text that is named like a composer, or stands by a log, or is low and has a button. */
function hasComposer(): boolean {
  const chatWords =
    /chat|prompt|compos|messag|assistant|\bask\b|\bsend|채팅|메시지|질문|チャット|メッセージ|聊天|消息/i;
  const notChat = 'search, [role="search"], form:has([type="password"], [type="email"], [type="url"])';
  const [maxHeightPx, maxButtonDistancePx] = [200, 80];

  const within = (root: Document | ShadowRoot): Element[] =>
    [...root.querySelectorAll('*')].flatMap((element) => {
      const inner = element.shadowRoot ?? (element as HTMLIFrameElement).contentDocument;
      return inner ? [element, ...within(inner)] : element;
    });
  const elements = within(document);
  const shown = (selector: string): Element[] =>
    elements.filter((element) => element.matches(selector) && element.checkVisibility());
  const buttons = shown('button, [role="button"], input[type="submit"]').map((each) => each.getBoundingClientRect());
  const hasLog = shown('[role="log"]').length > 0;

  const fields = shown(
    'textarea, input[type="text"], input:not([type]), [contenteditable]:not([contenteditable="false"])',
  );
  return fields.some((field) => {
    const names = ['id', 'name', 'placeholder', 'aria-label', 'data-placeholder'].map((name) =>
      field.getAttribute(name),
    );
    if (field.closest(notChat) || /search|comment/i.test(names.join(' '))) return false;
    if (hasLog || chatWords.test(names.join(' '))) return true;
    const box = field.getBoundingClientRect();
    const isNear = ({ left, right, top, bottom }: DOMRect): boolean =>
      Math.max(left - box.right, box.left - right, top - box.bottom, box.top - bottom) <= maxButtonDistancePx;
    return field.localName !== 'input' && box.height <= maxHeightPx && buttons.some(isNear);
  });
}

/**
 * The self-hosted product in a tab. Null also for a page that we may not look at. `loading` is the origin of a page
 * that has only begun to load, which is given time to draw.
 */
export async function recognise(tabId: number, loading?: string): Promise<string | null> {
  const candidates = SITES.flatMap(({ id, signs }) => (signs ? { id, signs } : []));
  const args = [candidates, loading ?? null, loading ? DRAWN_WITHIN_MS : 0];
  const [found] = await browser.scripting
    .executeScript({ target: { tabId }, world: 'MAIN', func: findProduct, args })
    .catch(() => []);
  return candidates.find(({ id }) => id === found?.result)?.id ?? null;
}

export async function looksLikeChat(tabId: number): Promise<boolean> {
  const [found] = await browser.scripting.executeScript({ target: { tabId }, func: hasComposer }).catch(() => []);
  return found?.result === true;
}
