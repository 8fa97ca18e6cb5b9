const SEPARATOR = '\\s+[-|–—·]\\s+';

/** A `Site.title` that removes the site's own names, before or after a separator. `names` is a regex alternation. */
export function titleWithout(names: string): (documentTitle: string) => string | null {
  const decoration = new RegExp(`^(?:${names})$|^(?:${names})${SEPARATOR}|${SEPARATOR}(?:${names})$`, 'gi');
  return (documentTitle) => documentTitle.trim().replace(decoration, '').trim() || null;
}
