/** Edits JSON with comments. Each edit only inserts or only deletes, so the user's own text is never reformatted. */
import {
  applyEdits,
  type FormattingOptions,
  findNodeAtLocation,
  format,
  getNodeValue,
  type JSONPath,
  modify,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser';

/** The parser takes a BOM for a bad token. A space keeps every offset. */
const withoutBom = (text: string): string => text.replace(/^\uFEFF/, ' ');

/** Undefined for a text with no value in it. Throws at the first syntax error. */
export function parse(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(withoutBom(text), errors, { allowEmptyContent: true });
  const [first] = errors;
  if (!first) return root;
  const lines = text.slice(0, first.offset).split('\n');
  const column = (lines.at(-1)?.length ?? 0) + 1;
  throw new Error(
    `it is not valid JSON (${printParseErrorCode(first.error)} at line ${lines.length}, column ${column})`,
  );
}

export function valueIn(text: string): unknown {
  const root = parse(text);
  return root && getNodeValue(root);
}

export function nodeAt(text: string, path: JSONPath): Node | undefined {
  const root = parse(text);
  return root && findNodeAtLocation(root, path);
}

function styleOf(text: string): FormattingOptions {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const insertSpaces = indent.startsWith(' ');
  return { insertSpaces, tabSize: insertSpaces ? indent.length : 4, eol: text.includes('\r\n') ? '\r\n' : '\n' };
}

/** Adds a value to the end of the array at `path`, which is created if need be. */
export function append(text: string, path: JSONPath, value: unknown): string {
  const bom = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const body = text.slice(bom.length);
  // A new key goes first: after the last one, it would come between that line and its comment.
  const [insertion] = modify(body, [...path, -1], value, { getInsertionIndex: () => 0 });
  if (!insertion) return text;
  const inserted = applyEdits(body, [insertion]);
  const start = insertion.offset;
  const end = start + insertion.content.length;
  const isOnlyMember = !/^,|,$/.test(insertion.content);
  const isInside = ({ offset, length }: typeof insertion): boolean =>
    offset >= start && offset + length <= end && (offset < end || isOnlyMember);
  return bom + applyEdits(inserted, format(inserted, undefined, styleOf(body)).filter(isInside));
}

function landmarks(text: string): { commas: number[]; lineCommentEnds: number[] } {
  const commas: number[] = [];
  const lineCommentEnds: number[] = [];
  visit(withoutBom(text), {
    onSeparator: (character, offset) => character === ',' && commas.push(offset),
    onComment: (offset, length) => text.startsWith('//', offset) && lineCommentEnds.push(offset + length),
  });
  return { commas, lineCommentEnds };
}

/** Removes a value with its key and its comma. `modify` would also take the comments around it. */
export function remove(text: string, node: Node): string {
  const member = node.parent?.type === 'property' ? node.parent : node;
  const siblings = member.parent?.children ?? [];
  const { commas, lineCommentEnds } = landmarks(text);
  const spaceStart = text.slice(0, member.offset).trimEnd().length;
  // The line break that ends a comment must stay, or the comment would swallow what follows.
  const followsComment = lineCommentEnds.some((end) => end >= spaceStart && end < member.offset);
  const start = followsComment ? member.offset : spaceStart;
  let end = member.offset + member.length;
  if (siblings.length === 1 && !followsComment) end += /^\s*(?=[}\]])/.exec(text.slice(end))?.[0].length ?? 0;
  const edits = [{ offset: start, length: end - start, content: '' }];
  const comma = member === siblings.at(-1) ? commas.findLast((at) => at < start) : commas.find((at) => at >= end);
  if (siblings.length > 1 && comma !== undefined) edits.push({ offset: comma, length: 1, content: '' });
  return applyEdits(text, edits);
}
