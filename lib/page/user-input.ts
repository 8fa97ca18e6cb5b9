/** Follows the user's own keys and clicks in one window: the page's, or a frame's. */
import { listen } from './events';
import { composerOfClick, filledComposer } from './fallback/composer';
import type { PageWatcher } from './page-watcher';

/** The key code of any key that an input method takes. Safari's confirming Enter has it, and no `isComposing`. */
const IME_KEY_CODE = 229;

/** With Ctrl or Command. Other shortcuts, such as the one for the next tab, must not turn an abort into a Stop. */
const STOP_SHORTCUTS = ['c', '.', 'Backspace'];

function elementsOf(event: Event): Element[] {
  return event.composedPath().filter((target): target is Element => (target as Node).nodeType === Node.ELEMENT_NODE);
}

export function watchUser(view: Window, { screen, fallback }: PageWatcher, stopControl: string | undefined): void {
  let edited: Element | undefined;

  function onTrusted<Type extends Event>(type: string, onEvent: (event: Type) => void): void {
    listen<Type>(view, type, (event) => event.isTrusted && onEvent(event));
  }

  function onPress(event: MouseEvent): void {
    const path = elementsOf(event);
    const isStop = stopControl !== undefined && Boolean(path[0]?.closest(stopControl));
    if (event.type === 'click' && isStop) screen.noteStop();
    else if (event.type === 'click') screen.noteGesture();
    // Some pages send as the button goes down, so a click counts from then. One made with a key has no such moment.
    const begins = event.type === 'pointerdown' || event.detail === 0;
    if (begins) fallback.noteGesture(isStop ? undefined : composerOfClick(path, edited), 'click');
  }

  onTrusted<KeyboardEvent>('keydown', (event) => {
    const { key, ctrlKey, metaKey } = event;
    if (event.isComposing || event.keyCode === IME_KEY_CODE) return;
    if (key === 'Enter') screen.noteGesture();
    if (key === 'Enter') fallback.noteGesture(filledComposer(elementsOf(event)[0]), 'key');
    else if (key === 'Escape' || ((ctrlKey || metaKey) && STOP_SHORTCUTS.includes(key)))
      fallback.noteGesture(undefined, 'key');
    // A rich editor deletes by itself, with no `beforeinput`.
    else if (key === 'Backspace' || key === 'Delete') fallback.noteTyping();
  });
  onTrusted<InputEvent>('beforeinput', (event) => {
    [edited] = elementsOf(event);
    if (event.inputType !== 'insertLineBreak' && event.inputType !== 'insertParagraph') fallback.noteTyping();
  });
  onTrusted('pointerdown', onPress);
  onTrusted('click', onPress);
  onTrusted('popstate', () => screen.noteGesture());
}
