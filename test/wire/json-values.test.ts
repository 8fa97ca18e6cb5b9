import { expect, test } from 'vitest';
import { jsonValues } from '../../lib/wire/json-values';
import { collect } from './feed';

const told = (depth: number, text: string) =>
  collect<string>(
    (tell) =>
      jsonValues(
        depth,
        (value, path) => tell(`${path.join('.')}=${JSON.stringify(value)}`),
        () => tell('closed'),
      ),
    text,
  );

test.each([
  ['values back to back', 0, '{"a":1} [2]\n', ['={"a":1}', 'closed', '=[2]', 'closed']],
  ['values with their indexes', 2, '[[[1],7,{"a":2}],[[3]]]', ['0.0=[1]', '0.2={"a":2}', '1.0=[3]', 'closed']],
  ['brackets and quotes in strings', 1, '["[,",["]\\"","\\\\"]]', ['1=["]\\"","\\\\"]', 'closed']],
  ['empty slots', 1, '[,[, ,7,],[]]', ['1=[null,null,7,null]', '2=[]', 'closed']],
  ['a prefix against script inclusion', 0, ")]}'\n[1]", ['=[1]', 'closed']],
  ['a malformed value, and the next', 1, '[[x],[1]]', ['0=undefined', '1=[1]', 'closed']],
  ['nothing of a cut value', 1, '[[1],[2', ['0=[1]']],
])('gives %s', (_, depth, text, expected) => {
  expect(told(depth, text)).toEqual(expected);
});
