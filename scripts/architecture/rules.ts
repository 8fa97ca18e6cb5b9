/** Which part of the source may import which, and that providers are known to one folder only. */
import { posix } from 'node:path';
import ts from 'typescript';

export interface SourceFile {
  /** From the project's root, with forward slashes. */
  path: string;
  text: string;
}

/** Each place may also import itself and any library. Entrypoints are wiring, and may import every place here. */
const MAY_IMPORT: Record<string, string[]> = {
  'lib/model': [],
  'lib/wire': [],
  'lib/providers': ['lib/model', 'lib/wire'],
  'lib/page': ['lib/model', 'lib/wire', 'lib/providers', 'lib/messages'],
  'lib/monitor': ['lib/model', 'lib/providers', 'lib/alerts', 'lib/messages', 'lib/settings'],
  'lib/alerts': ['lib/model', 'lib/settings'],
  'lib/messages': ['lib/model', 'lib/settings'],
  'lib/settings': ['lib/model'],
  components: ['lib/model', 'lib/messages', 'lib/settings'],
};

const PLACES = Object.keys(MAY_IMPORT);

function placeOf(path: string): string | undefined {
  return [...PLACES, 'entrypoints'].find((place) => `${path}/`.startsWith(`${place}/`));
}

export function importViolations({ path, text }: SourceFile): string[] {
  const place = placeOf(path);
  if (!place) return [`${path}: is in no place that the import table lists`];
  const allowed = [place, ...(MAY_IMPORT[place] ?? PLACES)];
  return ts.preProcessFile(text).importedFiles.flatMap(({ fileName }) => {
    if (/^([@~]{1,2})?\//.test(fileName)) return [`${path}: ${fileName} must be a relative import`];
    if (!fileName.startsWith('.')) return [];
    const target = posix.join(posix.dirname(path), fileName);
    return allowed.includes(placeOf(target) ?? '') ? [] : [`${path}: ${place} may not import ${target}`];
  });
}

function splitCase(text: string): string {
  return text.replace(/([a-z])(?=[A-Z])|([A-Z])(?=[A-Z][a-z])/g, '$& ');
}

/** Lower-case words between spaces, so that `ACME_HOST` holds `acme` and `acmeism` does not. */
function words(text: string): string {
  return ` ${text.toLowerCase().replace(/[^a-z0-9]+/g, ' ')} `;
}

export function namingViolations({ path, text }: SourceFile, names: string[]): string[] {
  if (placeOf(path) === 'lib/providers') return [];
  const spellings = (name: string): string[] => [words(name), words(splitCase(name))];
  return text.split('\n').flatMap((line, index) => {
    const haystack = spellings(line).join('|');
    const name = names.find((name) => spellings(name).some((spelling) => haystack.includes(spelling)));
    return name ? [`${path}:${index + 1}: names the provider ${name}`] : [];
  });
}
