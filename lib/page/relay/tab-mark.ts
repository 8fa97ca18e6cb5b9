/** Keeps the optional state mark on the tab's title or icon, and leaves no trace once it is taken off. */
import type { TabConfig } from '../../messages/signals';
import { TITLE_MARKS } from '../title-mark';
import { markedIcon } from './icon-mark';

/** Never at once: a page that guards its own title would otherwise loop with us and hang. */
const REDRAW_AFTER_MS = 300;

/** Where a browser looks when a page names no icon. */
const DEFAULT_ICON = '/favicon.ico';

export class TabMark {
  private mark: TabConfig['mark'] = null;
  private titlePrefix = '';
  /** The icon links that we changed: what each held before, and what we put there. */
  private readonly links = new Map<HTMLLinkElement, { theirs: string; ours: string }>();
  private addedLink: HTMLLinkElement | null = null;
  private readonly observer = new MutationObserver(() => {
    this.observer.disconnect();
    setTimeout(() => this.draw(), REDRAW_AFTER_MS);
  });

  show(mark: TabConfig['mark']): void {
    if (mark?.on === this.mark?.on && mark?.state === this.mark?.state) return;
    this.mark = mark;
    void this.draw();
  }

  private async draw(): Promise<void> {
    const { mark } = this;
    const icon = mark?.on === 'icon' ? await markedIcon(this.siteIcon(), mark.state) : null;
    if (mark !== this.mark) return;
    this.observer.disconnect();
    this.drawTitle(mark?.on === 'title' ? TITLE_MARKS[mark.state] : '');
    if (icon) this.drawIcons(icon);
    else this.restoreIcons();
    const changes = { subtree: true, childList: true, characterData: true, attributeFilter: ['href'] };
    if (mark) this.observer.observe(document.head ?? document, changes);
  }

  private drawTitle(prefix: string): void {
    const { title } = document;
    const theirs = title.startsWith(this.titlePrefix) ? title.slice(this.titlePrefix.length) : title;
    // A lone mark would take the place of the address that the browser shows for an untitled tab.
    this.titlePrefix = theirs === '' ? '' : prefix;
    if (title !== this.titlePrefix + theirs) document.title = this.titlePrefix + theirs;
  }

  private iconLinks(): HTMLLinkElement[] {
    return [...document.querySelectorAll<HTMLLinkElement>('link[rel~="icon"][href]')];
  }

  private ownAddress(link: HTMLLinkElement | undefined): string {
    const changed = link && this.links.get(link);
    return (changed && changed.ours === link.href ? changed.theirs : link?.getAttribute('href')) ?? DEFAULT_ICON;
  }

  private siteIcon(): string {
    return new URL(this.ownAddress(this.iconLinks()[0]), document.baseURI).href;
  }

  private drawIcons(ours: string): void {
    if (this.iconLinks().length === 0) {
      this.addedLink = Object.assign(document.createElement('link'), { rel: 'icon', href: DEFAULT_ICON });
      document.head?.append(this.addedLink);
    }
    for (const link of this.iconLinks()) {
      this.links.set(link, { theirs: this.ownAddress(link), ours });
      if (link.href !== ours) link.href = ours;
    }
  }

  /** The link that we added is pointed back too before it goes, since Chrome keeps the icon of a removed one. */
  private restoreIcons(): void {
    for (const [link, { theirs, ours }] of this.links) if (link.href === ours) link.setAttribute('href', theirs);
    this.links.clear();
    this.addedLink?.remove();
    this.addedLink = null;
  }
}
