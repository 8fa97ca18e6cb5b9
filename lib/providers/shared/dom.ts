export function last(scope: ParentNode, selector: string): Element | null {
  const found = scope.querySelectorAll(selector);
  return found[found.length - 1] ?? null;
}

export function has(scope: ParentNode | null, selector: string): boolean {
  return scope?.querySelector(selector) != null;
}
