/** Sounds are played outside the page, whose tab may be muted, hidden or never clicked. */
import browser from 'webextension-polyfill';
import type { RaisedAlertKind } from '../ledger';
import { playChime } from './chimes';

export interface ChimeRequest {
  type: 'chime';
  kind: RaisedAlertKind;
  volume: number;
}

interface OffscreenApi {
  hasDocument(): Promise<boolean>;
  createDocument(options: { url: string; reasons: string[]; justification: string }): Promise<void>;
}

let opening: Promise<void> = Promise.resolve();

/** Chrome's worker has no audio. Chrome closes the document by itself once it has been silent for a while. */
async function openOffscreenDocument(): Promise<void> {
  const { offscreen } = (globalThis as unknown as { chrome: { offscreen: OffscreenApi } }).chrome;
  if (await offscreen.hasDocument()) return;
  await offscreen.createDocument({ url: 'offscreen.html', reasons: ['AUDIO_PLAYBACK'], justification: 'Alert sounds' });
}

export async function playSound(kind: RaisedAlertKind, volume: number): Promise<void> {
  if (import.meta.env.FIREFOX) return playChime(kind, volume);
  opening = opening.then(openOffscreenDocument, openOffscreenDocument);
  await opening;
  await browser.runtime.sendMessage({ type: 'chime', kind, volume } satisfies ChimeRequest);
}
