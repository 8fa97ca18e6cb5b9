import { describe, expect, it } from 'vitest';
import { patchResolver } from '../../lib/providers/shared/patches';

function resolve(deltas: unknown[]) {
  const patches: unknown[][] = [];
  const read = patchResolver({ firstOp: 'SET', listOp: 'BATCH' }, ({ path, op, value }) =>
    patches.push([path, op, value]),
  );
  return { patches, accepted: deltas.map((delta) => read(delta)) };
}

describe('patchResolver', () => {
  it('repeats the path and the operation that a delta leaves out', () => {
    expect(
      resolve([{ v: 0 }, { p: 'a', o: 'APPEND', v: 1 }, { v: 2 }, { p: 'b', v: 3 }, { o: 'CUT' }]).patches,
    ).toEqual([
      ['', 'SET', 0],
      ['a', 'APPEND', 1],
      ['a', 'APPEND', 2],
      ['b', 'APPEND', 3],
      ['b', 'CUT', undefined],
    ]);
  });

  it('flattens lists, whose members inherit among themselves and pass nothing on', () => {
    const inner = { p: 'c', o: 'BATCH', v: [{ p: '/d', v: 3 }] };
    const list = { p: 'a', o: 'BATCH', v: [{ p: 'b', o: 'APPEND', v: 1 }, { v: 2 }, inner] };
    expect(resolve([list, { v: [{ p: 'e', v: 4 }] }]).patches).toEqual([
      ['a/b', 'APPEND', 1],
      ['a/b', 'APPEND', 2],
      ['a/c/d', 'SET', 3],
      ['a/e', 'SET', 4],
    ]);
  });

  it('declines what is not a delta', () => {
    expect(resolve(['v1', null, [], { type: 'title' }])).toEqual({
      patches: [],
      accepted: [false, false, false, false],
    });
  });

  it('gives up on endless nesting', () => {
    const nested = Array.from({ length: 40 }).reduce((inner) => ({ o: 'BATCH', v: [inner] }), { v: 1 });
    expect(() => resolve([nested])).toThrow('nested too deeply');
  });
});
