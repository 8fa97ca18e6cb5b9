/** A ref for what opens below a row, which may be past the end of the view. */
export function reveal(element: Element | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}
