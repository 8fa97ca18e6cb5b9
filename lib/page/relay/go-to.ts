/** Shows another thread in this tab, for a user who asked to open it. */
import type { GoToThread } from '../../messages/go-to';
import { filledComposer } from '../fallback/composer';

function hasDraft(): boolean {
  const fields = document.querySelectorAll('textarea, input, [contenteditable]');
  return [...fields].some((field) => field.checkVisibility() && filledComposer(field));
}

function linkTo(url: URL, threadId: string): HTMLAnchorElement | undefined {
  const links = [...document.querySelectorAll<HTMLAnchorElement>('a[href]')].filter(
    (link) => link.origin === url.origin && ['', '_self'].includes(link.target) && !link.hasAttribute('download'),
  );
  return (
    links.find((link) => link.pathname + link.search === url.pathname + url.search) ??
    links.find((link) => link.search === '' && link.pathname.endsWith(`/${threadId}`))
  );
}

/** False when no router took the click. The page load that would then follow is prevented. */
function routeBy(link: HTMLAnchorElement): boolean {
  let isRouted = true;
  const afterThePage = (event: Event): void => {
    isRouted = event.defaultPrevented;
    event.preventDefault();
  };
  addEventListener('click', afterThePage);
  link.click();
  removeEventListener('click', afterThePage);
  return isRouted;
}

/** False when it would lose a draft or a turn. */
export function goTo({ url, threadId, mayLoad, expiresAt }: GoToThread): boolean {
  const address = new URL(url);
  if (Date.now() > expiresAt || address.origin !== location.origin || hasDraft()) return false;
  const link = linkTo(address, threadId);
  if (link && routeBy(link)) return true;
  if (mayLoad) location.assign(address);
  return mayLoad;
}
