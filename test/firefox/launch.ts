/** Starts Firefox under Puppeteer, since Playwright drives only its own patched build. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import puppeteer, { type Browser } from 'puppeteer-core';
import { findFirefox } from '../../scripts/browser/find';
import type { SessionOptions } from '../browser/support/session';

/** Every host name leads to the stand-in server on these ports, and on the usual two. */
export const PORTS = [4096, 8080, 9090];

const UUID = '0f1ef0c5-0000-4000-8000-000000000001';
export const EXTENSION_ORIGIN = `moz-extension://${UUID}`;

export function addonId(extension: string): string {
  return JSON.parse(readFileSync(join(extension, 'manifest.json'), 'utf8')).browser_specific_settings.gecko.id;
}

export async function launchFirefox(extension: string, { port, headed, env }: SessionOptions): Promise<Browser> {
  return puppeteer.launch({
    browser: 'firefox',
    executablePath: findFirefox(),
    env,
    headless: !headed,
    acceptInsecureCerts: true,
    // Or else Firefox keeps a copy of each body for Puppeteer, which changes how streams end.
    networkEnabled: false,
    defaultViewport: null,
    args: ['-remote-allow-system-access'],
    extraPrefsFirefox: {
      'extensions.webextensions.uuids': JSON.stringify({ [addonId(extension)]: UUID }),
      'network.dns.forceResolve': '127.0.0.1',
      'network.socket.forcePort': [80, 443, ...PORTS].map((from) => `${from}=${port}`).join(';'),
      'network.proxy.type': 0,
      'alerts.useSystemBackend': false,
      'media.volume_scale': '0.0',
    },
  });
}

/** Evaluates in Firefox's own window, which can do what a user does in the browser's settings. */
export async function inBrowserWindow(browser: Browser, expression: string): Promise<void> {
  const { connection } = browser;
  const [{ context }] = (await connection.send('browsingContext.getTree', { 'moz:scope': 'chrome' })).result.contexts;
  const { result } = await connection.send('script.evaluate', { expression, target: { context }, awaitPromise: true });
  if (result.type === 'exception') throw new Error(result.exceptionDetails.text);
}
