import * as gemini from '../../../test/providers/gemini/wire';
import * as claude from '../../../test/standins/claude/wire/rpc';
import { type Body, type PlainTurn, SECRET } from '../../../test/support/scenario';

const PIECE_BYTES = 100_000;

/** Sites whose events are no plain deltas: the nth event of each, by provider and turn. */
const SPECIAL: Record<string, (n: number) => Body> = {
  // The whole answer so far, every time.
  'gemini StreamGenerate': (n) => gemini.reply('r_1', gemini.candidate(1, 'Some more words. '.repeat(n))),
  // Gzipped.
  'claude timeline': (n) => claude.update({ blocks: [claude.blocks.text('a1', `Paragraph ${n}. `.repeat(40))] }),
};

/** A turn's events, with its last piece of text repeated for so many pieces of about one size. */
export function lengthened(provider: string, { name, events }: PlainTurn, pieces: number) {
  const at = events.slice(0, -1).findLastIndex((event) => Buffer.from(event).includes(SECRET));
  const text = events[at];
  if (text === undefined) throw new Error(`${provider}'s turn "${name}" has no text to repeat`);
  const nth = SPECIAL[`${provider} ${name}`] ?? (() => text);
  let count = 0;
  const body = Array.from({ length: pieces }, () => {
    const piece: Body[] = [];
    for (let size = 0; size < PIECE_BYTES; size += piece.at(-1)?.length ?? 0) piece.push(nth(++count));
    return piece;
  });
  return { before: events.slice(0, at + 1), body, after: events.slice(at + 1) };
}
