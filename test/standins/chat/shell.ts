import { readFile } from 'node:fs/promises';
import type { ChatOptions } from './site';

export interface Shell {
  name: string;
  accent: string;
  /** The folder of the site's browser modules. Its `main.js` imports the shared ones from `/standin/chat/`. */
  client: URL;
}

export interface Asset {
  contentType: string;
  body: string;
}

const ASSET_PATH = /^\/standin\/(chat|site)\/([\w-]+\.(js|css))$/;
const SHARED_CLIENT = new URL('./client/', import.meta.url);

/** What a stand-in serves outside its API: a script or style sheet, and at any other path the page. */
export async function shellAsset(shell: Shell, options: ChatOptions, path: string): Promise<Asset> {
  const [, folder, file, kind] = ASSET_PATH.exec(path) ?? [];
  if (!file) return { contentType: 'text/html; charset=utf-8', body: page(shell, options) };
  const body = await readFile(new URL(file, folder === 'chat' ? SHARED_CLIENT : shell.client), 'utf8');
  return { contentType: kind === 'js' ? 'text/javascript' : 'text/css', body };
}

function page({ name, accent }: Shell, options: ChatOptions) {
  return `<!doctype html>
<html lang="${options.language}" style="--accent: ${accent}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>${name}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/standin/chat/style.css">
<script type="application/json" id="options">${JSON.stringify({ name, ...options })}</script>
<script type="module" src="/standin/site/main.js"></script>
</head>
<body></body>
</html>`;
}
