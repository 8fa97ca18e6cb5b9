import browser from 'webextension-polyfill';

export type Surface = 'popup' | 'panel';

/** Chrome's API, which the polyfill passes through but has no types for. */
interface WithSidePanel {
  sidePanel: { open(options: { windowId?: number }): Promise<void> };
}

/** Leaves the side panel open, and the popup's page too when it is shown in a tab. */
export function closePopup(): void {
  if (browser.extension.getViews({ type: 'popup' }).includes(window)) window.close();
}

export async function openPanel(): Promise<void> {
  if (import.meta.env.FIREFOX) return browser.sidebarAction.open();
  const { id } = await browser.windows.getCurrent();
  await (browser as typeof browser & WithSidePanel).sidePanel.open({ windowId: id });
}
