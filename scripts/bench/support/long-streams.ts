import { channel, ENCODINGS, final, says, update } from '../../../test/providers/gemini/channel-wire';
import * as gemini from '../../../test/providers/gemini/wire';
import * as claude from '../../../test/standins/claude/wire/rpc';
import { type Body, type PlainTurn, SECRET } from '../../../test/support/scenario';

const PIECE_BYTES = 100_000;

/** For a turn whose last piece of text cannot simply be repeated. */
interface Generated {
  nth(n: number): Body;
  /** In place of the turn's own last event, where events are numbered. */
  last?(n: number): Body;
}

/** Gemini's channel skips an item whose number it has seen, so these follow those of the plain turn. */
function numbered(encoding: (typeof ENCODINGS)[number]): Generated {
  const { items } = channel(encoding);
  return { nth: (n) => items(4 + n, update(says(1))), last: (n) => items(4 + n, final(says(2))) };
}

/** By provider and turn. */
const GENERATED: Record<string, Generated> = {
  // The whole answer so far, every time.
  'gemini StreamGenerate': { nth: (n) => gemini.reply('r_1', gemini.candidate(1, 'Some more words. '.repeat(n))) },
  // Gzipped.
  'claude timeline': {
    nth: (n) => claude.update({ blocks: [claude.blocks.text('a1', `Paragraph ${n}. `.repeat(40))] }),
  },
  ...Object.fromEntries(ENCODINGS.map((encoding) => [`gemini channel, ${encoding}`, numbered(encoding)])),
};

/** A turn's events, with its last piece of text repeated for so many pieces of about one size. */
export function lengthened(provider: string, { name, events }: PlainTurn, pieces: number) {
  const generated = GENERATED[`${provider} ${name}`];
  const hasText = (event: Body): boolean => generated?.last !== undefined || Buffer.from(event).includes(SECRET);
  const at = events.slice(0, -1).findLastIndex(hasText);
  const text = events[at];
  if (text === undefined) throw new Error(`${provider}'s turn "${name}" has no text to repeat`);
  const nth = generated?.nth ?? (() => text);
  let count = 0;
  const body = Array.from({ length: pieces }, () => {
    const piece: Body[] = [];
    for (let size = 0; size < PIECE_BYTES; size += piece.at(-1)?.length ?? 0) piece.push(nth(++count));
    return piece;
  });
  const after = generated?.last ? [generated.last(count + 1)] : events.slice(at + 1);
  return { before: events.slice(0, at + 1), body, after };
}
