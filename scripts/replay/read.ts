/** Opens a diagnostic report as people save or paste it. */
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import * as v from 'valibot';
import { OutlineSchema } from '../../lib/messages/signal-schema';
import { GapSchema, ObservationSchema } from '../../lib/monitor/storage/schema';
import { REPORT_FORMAT } from '../../lib/monitor/views/report';
import { SettingsSchema } from '../../lib/settings/settings';

const MARK = 'turnwatchReport';
const { stallAfterMs, expireAfterMs, graceMs } = SettingsSchema.entries;

const ReportSchema = v.object({
  provider: v.string(),
  versions: v.object({ extension: v.string(), browser: v.string() }),
  madeAt: v.pipe(v.number(), v.finite()),
  conclusion: v.object({ state: v.string(), reason: v.nullable(v.string()) }),
  unrecognised: v.array(v.string()),
  clocks: v.object({ stallAfterMs, expireAfterMs, graceMs, gaps: v.array(GapSchema) }),
  level: v.optional(v.string()),
  outline: v.optional(OutlineSchema, []),
  observations: v.array(ObservationSchema),
});

export type ReadReport = v.InferOutput<typeof ReportSchema>;

/** Undoes what editors and mail programs do. A report's own text is plain ASCII, so nothing of it is lost. */
function plain(text: string): string {
  return text
    .replace(/[“”„]/g, '"')
    .replace(/\p{Zs}/gu, ' ')
    .replace(/\p{Cf}/gu, '')
    .replace(/^[> ]+/gm, '');
}

function endOfObject(text: string, start: number): number {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(/"(?:[^"\\]|\\.)*"|[{}]/g)) {
    depth += token === '{' ? 1 : token === '}' ? -1 : 0;
    if (depth === 0) return start + index + 1;
  }
  throw new Error('it is cut off before its end');
}

/** The braces around the report's mark, whatever fence or prose is around them. */
function extract(text: string): string {
  const mark = text.indexOf(`"${MARK}"`);
  const openings = [...text.slice(0, mark + 1).matchAll(/\{(?=\s*")/g)].map(({ index }) => index);
  const start = openings.findLast((opening) => endOfObject(text, opening) > mark);
  if (start === undefined) throw new Error(`it is not a Turnwatch report: it has no "${MARK}" field`);
  return text.slice(start, endOfObject(text, start));
}

function parse(json: string): Record<string, unknown> {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new Error(`it is not valid JSON: ${(error as Error).message.replace(/[\s\p{Cc}]+/gu, ' ')}`);
  }
}

/** Throws with the cause, as the end of a sentence. */
export function readReport(bytes: Uint8Array): ReadReport {
  const text = plain(legacyHookDecode(bytes));
  if (text.trim() === '') throw new Error('it is empty');
  const raw = parse(extract(text));
  if (raw[MARK] !== REPORT_FORMAT) {
    throw new Error(`it is in format ${JSON.stringify(raw[MARK])}, and this version reads format ${REPORT_FORMAT}`);
  }
  const result = v.safeParse(ReportSchema, raw, { abortEarly: true });
  if (!result.success) throw new Error(`${v.getDotPath(result.issues[0])} is missing or not valid`);
  return result.output;
}
