import { isObject } from './json';

/** One change to a document, with nothing left implicit. */
export interface Patch {
  path: string;
  op: string;
  value: unknown;
}

/** A site's words for the `{p, o, v}` format. */
export interface PatchDialect {
  /** The operation of a delta that has no earlier one to inherit from. */
  firstOp: string;
  /** The operation whose value is a list of further deltas, with paths relative to its own. */
  listOp: string;
}

/** Sites nest lists one or two deep. */
const MAX_NESTING = 16;

/**
 * Resolves a stream of `{p, o, v}` deltas into flat patches. A delta without `p` or `o` repeats the previous one's;
 * the members of a list inherit among themselves only. The returned function is false for what is not a delta.
 */
export function patchResolver(dialect: PatchDialect, onPatch: (patch: Patch) => void): (delta: unknown) => boolean {
  function resolverUnder(parent: string, depth: number): (delta: unknown) => boolean {
    if (depth > MAX_NESTING) throw new RangeError('Patch lists are nested too deeply');
    let ownPath = '';
    let op = dialect.firstOp;
    return (delta) => {
      if (!isObject(delta) || !('v' in delta || 'o' in delta || 'p' in delta)) return false;
      if (typeof delta.p === 'string') ownPath = delta.p;
      if (typeof delta.o === 'string') op = delta.o;
      const path = join(parent, ownPath);
      if (op === dialect.listOp && Array.isArray(delta.v)) delta.v.forEach(resolverUnder(path, depth + 1));
      else onPatch({ path, op, value: delta.v });
      return true;
    };
  }
  return resolverUnder('', 0);
}

function join(parent: string, child: string): string {
  return parent && child && !child.startsWith('/') ? `${parent}/${child}` : parent + child;
}
