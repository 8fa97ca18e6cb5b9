/** The inbox by keyboard. A row's letter keys press the button that declares them in `aria-keyshortcuts`. */

const MOVES: Record<string, (index: number, last: number) => number> = {
  ArrowDown: (index, last) => Math.min(index + 1, last),
  ArrowUp: (index) => index - 1,
  Home: () => 0,
  End: (_index, last) => last,
};
const ALIASES: Record<string, string> = { J: 'ArrowDown', K: 'ArrowUp' };
const UNDO_KEY = 'Z';

function openers(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>('.row-main')];
}

function searchField(): HTMLElement | null {
  return document.querySelector('input[type="search"]');
}

/** A letter is taken by its place on the keyboard where the layout has no Latin one, as with Korean input on. */
function keyName({ key, code }: KeyboardEvent): string {
  const name = /^[ -~]$/.test(key) ? key.toUpperCase() : (/^Key(.)$/.exec(code)?.[1] ?? key);
  return ALIASES[name] ?? name;
}

function inSearch({ key }: KeyboardEvent): boolean {
  const [first] = openers();
  if (key === 'ArrowDown') first?.focus();
  else if (key === 'Enter') first?.click();
  else return false;
  return true;
}

function inList(event: KeyboardEvent, target: Element): boolean {
  const name = keyName(event);
  const row = target.closest('.row');
  const move = MOVES[name];
  if (move || name === '/') {
    const all = openers();
    const index = all.findIndex((opener) => row?.contains(opener));
    const next = move && all[move(index, all.length - 1)];
    (next ?? searchField())?.focus();
    return true;
  }
  const shortcut = CSS.escape(event.shiftKey ? `Shift+${name}` : name);
  const button = (event.shiftKey || name === UNDO_KEY ? document : row)?.querySelector<HTMLElement>(
    `[aria-keyshortcuts=${shortcut}]`,
  );
  button?.click();
  return Boolean(button);
}

/** Ctrl+Z, or Command+Z. In a field that holds text, it is the field's. */
function isUndoChord(event: KeyboardEvent, target: Element): boolean {
  const hasText = target instanceof HTMLInputElement && target.value !== '';
  return (event.ctrlKey || event.metaKey) && !event.shiftKey && keyName(event) === UNDO_KEY && !hasText;
}

export function handleKey(event: KeyboardEvent): void {
  const { target } = event;
  if (event.altKey || event.isComposing || !(target instanceof Element)) return;
  if (target.closest('textarea, select, form')) return;
  const isChord = event.ctrlKey || event.metaKey;
  if (isChord && !isUndoChord(event, target)) return;
  if (target === searchField() && !isChord ? inSearch(event) : inList(event, target)) event.preventDefault();
}
