import { aistudio } from './aistudio/site';
import { chatgpt } from './chatgpt/site';
import { claude } from './claude/site';
import { copilot } from './copilot/site';
import { deepseek } from './deepseek/site';
import { gemini } from './gemini/site';
import { generic } from './generic/site';
import { grok } from './grok/site';
import { kimi } from './kimi/site';
import { librechat } from './librechat/site';
import { llamacpp } from './llamacpp/site';
import { mistral } from './mistral/site';
import { opencode } from './opencode/site';
import { openwebui } from './openwebui/site';
import { perplexity } from './perplexity/site';
import { qwen } from './qwen/site';
import type { Site } from './types';

/** Every site that has an adapter of its own, in the order shown to users. The manifest's hosts and the page scripts come from this list. */
export const SITES: readonly Site[] = [
  chatgpt,
  claude,
  gemini,
  perplexity,
  grok,
  deepseek,
  copilot,
  aistudio,
  qwen,
  kimi,
  mistral,
  opencode,
  llamacpp,
  openwebui,
  librechat,
];

/** The provider of an added site that is no known product. */
export const GENERIC_SITE: Site = generic;

export const ALL_SITES: readonly Site[] = [...SITES, GENERIC_SITE];

export function siteById(id: string): Site | undefined {
  return ALL_SITES.find((site) => site.id === id);
}

export function builtInSiteAt(origin: string): Site | undefined {
  return SITES.find((site) => site.hosts.some((host) => origin === `https://${host}`));
}

export function matchPatterns(site: Site): string[] {
  return site.hosts.map((host) => `https://${host}/*`);
}

/** The built file that passes any provider's signals on to the background. */
export const RELAY_SCRIPT = 'relay.js';

/** The built file that taps a page and runs whichever adapter follows it. */
export const RUNTIME_SCRIPT = 'runtime.js';

export function adapterScript(siteId: string): string {
  return `adapters/${siteId}.js`;
}

/** The built files for the page's own world, in order. Each tab gets its own provider's adapter alone. */
export function pageScripts(siteId: string): string[] {
  return [RUNTIME_SCRIPT, adapterScript(siteId)];
}
