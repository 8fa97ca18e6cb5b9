import type { Locator, Page } from '@playwright/test';
import type { Turnwatch } from '../browser/support/turnwatch';

export const POPUP_SIZE = { width: 420, height: 600 };

/** The popup or the side panel, opened in a tab so that it can be driven. */
export class InboxPage {
  constructor(readonly page: Page) {}

  static async open(turnwatch: Turnwatch, path = 'popup.html'): Promise<InboxPage> {
    const page = await turnwatch.openExtensionPage(path);
    await page.setViewportSize(POPUP_SIZE);
    return new InboxPage(page);
  }

  get titles(): Locator {
    return this.page.locator('.row-title');
  }

  get states(): Locator {
    return this.page.locator('.row-state');
  }

  get notices(): Locator {
    return this.page.getByRole('contentinfo');
  }

  get search(): Locator {
    return this.page.getByRole('searchbox');
  }

  row(title: string): Locator {
    return this.page.locator('.row').filter({ has: this.page.locator('.row-title', { hasText: title }) });
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  /** Presses one of a row's buttons, then takes the pointer off the list, which lets its rows move. */
  async act(title: string, name: string): Promise<void> {
    await this.row(title).hover({ position: { x: 20, y: 20 } });
    await this.row(title).getByRole('button', { name, exact: true }).click();
    await this.leaveList();
  }

  async leaveList(): Promise<void> {
    await this.page.mouse.move(0, 0);
  }
}
