/** Finds the field that a key press or a click may have sent. Its text is only ever tested for being empty. */

/** A send button is this close to its composer. */
const MAX_BUTTON_DISTANCE_PX = 160;

const CONTROL = 'button, [role="button"], input[type="submit"], input[type="button"], input[type="image"]';
const SEARCH = 'search, [role="search"], [role="searchbox"], [inputmode="search"], [enterkeyhint="search"]';
const SEARCH_NAME = /^(?:q|s|search.*|filter.*)$/i;
/** A model picker or a command palette, which also loses its text on Enter. */
const PICKER = '[role="combobox"], [role="listbox"]';
const CREDENTIAL = /username|email|password|one-time-code/;

/** `filled`: it still holds text. `removed`: the page took it away, as it also does with a dialog that was saved. */
export type ComposerState = 'filled' | 'emptied' | 'removed';

export interface Composer {
  state(): ComposerState;
}

/** By tag name, since an element of a frame is no instance of this window's classes. */
function isField(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  return element.localName === 'input' || element.localName === 'textarea';
}

function hasText(element: Element): boolean {
  if (isField(element)) return /\S/.test(element.value);
  // Some editors draw their placeholder as a child, and keep a zero-width space in an empty line.
  const texts = element.ownerDocument.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { nodeValue, parentElement } = texts.currentNode;
    if (parentElement?.isContentEditable !== false && /[^\s\u200b\ufeff]/.test(nodeValue ?? '')) return true;
  }
  return false;
}

function isComposer(element: Element): boolean {
  if (element.closest(SEARCH)) return false;
  if (!isField(element)) return (element as HTMLElement).isContentEditable === true;
  if (element.localName === 'textarea') return true;
  const { type, name, id, autocomplete, form } = element;
  const isSearch = SEARCH_NAME.test(name) || SEARCH_NAME.test(id);
  const isLogin = CREDENTIAL.test(autocomplete ?? '') || Boolean(form?.querySelector('input[type="password"]'));
  return type === 'text' && !isSearch && !isLogin && !element.matches(PICKER);
}

function isNear(one: Element, other: Element): boolean {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  return Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) <= MAX_BUTTON_DISTANCE_PX;
}

/** The element, if it is a composer with text in it. */
export function filledComposer(element: Element | undefined): Composer | undefined {
  if (!element || !isComposer(element) || !hasText(element)) return undefined;
  return { state: () => (!element.isConnected ? 'removed' : hasText(element) ? 'filled' : 'emptied') };
}

/**
 * The composer that a click may have sent. `path` is the click's composed path, and `edited` the element that the user
 * last typed in. A click far from it counts only on a submit button of its own form.
 */
export function composerOfClick(path: Element[], edited: Element | undefined): Composer | undefined {
  const [target] = path;
  if (!target || path.some((element) => element.matches('a[href]'))) return undefined;
  const control = path.find((element) => element.matches(CONTROL)) ?? target;
  const form = (control as HTMLButtonElement).type === 'submit' ? (control as HTMLButtonElement).form : null;
  // A draft that the page restored was never typed in.
  const drafts = (control.getRootNode() as ParentNode).querySelectorAll('textarea, [contenteditable]');
  for (const element of edited?.isConnected ? [edited, ...drafts] : drafts) {
    const composer = !path.includes(element) && filledComposer(element);
    if (composer && (form?.contains(element) || isNear(control, element))) return composer;
  }
  return undefined;
}
