/** Keeps the optional state indicator on the tab's title or icon, and leaves no trace once it is taken off. */
import type { TabConfig } from '../../messages/signals';
import { TITLE_PREFIXES } from '../title-prefix';
import { iconWithState } from './state-icon';

/** Never at once: a page that guards its own title would otherwise loop with us and hang. */
const REDRAW_AFTER_MS = 300;

/** Where a browser looks when a page names no icon. */
const DEFAULT_ICON = '/favicon.ico';

export class TabIndicator {
  #indicator: TabConfig['mark'] = null;
  #titlePrefix = '';
  /** The icon links that we changed: what each held before, and what we put there. */
  readonly #links = new Map<HTMLLinkElement, { theirs: string; ours: string }>();
  #addedLink: HTMLLinkElement | null = null;
  readonly #observer = new MutationObserver(() => {
    this.#observer.disconnect();
    setTimeout(() => this.#draw(), REDRAW_AFTER_MS);
  });

  show(indicator: TabConfig['mark']): void {
    if (indicator?.on === this.#indicator?.on && indicator?.state === this.#indicator?.state) return;
    this.#indicator = indicator;
    void this.#draw();
  }

  async #draw(): Promise<void> {
    const indicator = this.#indicator;
    const icon = indicator?.on === 'icon' ? await iconWithState(this.#siteIcon(), indicator.state) : null;
    if (indicator !== this.#indicator) return;
    this.#observer.disconnect();
    this.#drawTitle(indicator?.on === 'title' ? TITLE_PREFIXES[indicator.state] : '');
    if (icon) this.#drawIcons(icon);
    else this.#restoreIcons();
    const changes = { subtree: true, childList: true, characterData: true, attributeFilter: ['href'] };
    if (indicator) this.#observer.observe(document.head ?? document, changes);
  }

  #drawTitle(prefix: string): void {
    const { title } = document;
    const theirs = title.startsWith(this.#titlePrefix) ? title.slice(this.#titlePrefix.length) : title;
    // A lone prefix would take the place of the address that the browser shows for an untitled tab.
    this.#titlePrefix = theirs === '' ? '' : prefix;
    if (title !== this.#titlePrefix + theirs) document.title = this.#titlePrefix + theirs;
  }

  #iconLinks(): HTMLLinkElement[] {
    return [...document.querySelectorAll<HTMLLinkElement>('link[rel~="icon"][href]')];
  }

  #ownAddress(link: HTMLLinkElement | undefined): string {
    const changed = link && this.#links.get(link);
    return (changed && changed.ours === link.href ? changed.theirs : link?.getAttribute('href')) ?? DEFAULT_ICON;
  }

  #siteIcon(): string {
    return new URL(this.#ownAddress(this.#iconLinks()[0]), document.baseURI).href;
  }

  #drawIcons(ours: string): void {
    if (this.#iconLinks().length === 0) {
      this.#addedLink = Object.assign(document.createElement('link'), { rel: 'icon', href: DEFAULT_ICON });
      document.head?.append(this.#addedLink);
    }
    for (const link of this.#iconLinks()) {
      this.#links.set(link, { theirs: this.#ownAddress(link), ours });
      if (link.href !== ours) link.href = ours;
    }
  }

  /** The link that we added is pointed back too before it goes, since Chrome keeps the icon of a removed one. */
  #restoreIcons(): void {
    for (const [link, { theirs, ours }] of this.#links) if (link.href === ours) link.setAttribute('href', theirs);
    this.#links.clear();
    this.#addedLink?.remove();
    this.#addedLink = null;
  }
}
