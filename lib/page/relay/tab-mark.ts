/** Keeps the optional state mark on the tab's title or icon, and leaves no trace once it is taken off. */
import type { TabOrders } from '../../messages/signals';
import { TITLE_MARKS, withoutMark } from '../title-mark';
import { markedIcon } from './icon-mark';

/** Never at once: a page that guards its own title would otherwise loop with us and hang. */
const REDRAW_AFTER_MS = 300;

export class TabMark {
  private mark: TabOrders['mark'] = null;
  private hasMarkedTitle = false;
  /** The icon links that we changed: what each held before (null for one that we added), and what we put there. */
  private readonly links = new Map<HTMLLinkElement, { theirs: string | null; ours: string }>();
  private readonly observer = new MutationObserver(() => {
    this.observer.disconnect();
    setTimeout(() => this.draw(), REDRAW_AFTER_MS);
  });

  show(mark: TabOrders['mark']): void {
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
    this.restoreIcons();
    if (icon) this.drawIcons(icon);
    const changes = { subtree: true, childList: true, characterData: true, attributeFilter: ['href'] };
    if (mark) this.observer.observe(document.head ?? document, changes);
  }

  private drawTitle(prefix: string): void {
    const title = prefix + (this.hasMarkedTitle ? withoutMark(document.title) : document.title);
    if (title !== document.title) document.title = title;
    this.hasMarkedTitle = prefix !== '';
  }

  private iconLinks(): HTMLLinkElement[] {
    return [...document.querySelectorAll<HTMLLinkElement>('link[rel~="icon"][href]')];
  }

  private siteIcon(): string {
    const [link] = this.iconLinks();
    const changed = link && this.links.get(link);
    const address = changed && changed.ours === link.href ? changed.theirs : link?.href;
    return new URL(address ?? '/favicon.ico', document.baseURI).href;
  }

  private drawIcons(ours: string): void {
    for (const link of this.iconLinks()) {
      this.links.set(link, { theirs: link.getAttribute('href'), ours });
      link.href = ours;
    }
    if (this.links.size > 0) return;
    const added = Object.assign(document.createElement('link'), { rel: 'icon', href: ours });
    this.links.set(added, { theirs: null, ours });
    document.head?.append(added);
  }

  private restoreIcons(): void {
    for (const [link, { theirs, ours }] of this.links) {
      if (theirs === null) link.remove();
      else if (link.href === ours) link.setAttribute('href', theirs);
    }
    this.links.clear();
  }
}
