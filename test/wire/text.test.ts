import { describe, expect, test } from 'vitest';
import { jsonBody, parseJson } from '../../lib/wire/json';
import { lines } from '../../lib/wire/lines';
import { sse } from '../../lib/wire/sse';
import { toText } from '../../lib/wire/text';
import { textBody } from '../../lib/wire/whole';
import { collect, split, utf8 } from './feed';

describe('whole bodies', () => {
  test('characters are decoded across chunks, and only a leading byte order mark is dropped', () => {
    const text = '\ufeffé둘😀\ufeff';
    expect(collect(textBody, ...split(utf8(text), [1]))).toEqual([text.slice(1)]);
    expect(collect(textBody, '', ...text)).toEqual([text.slice(1)]);
  });

  test('a character that the end cuts is marked', () => {
    expect(collect(textBody, utf8('a둘').slice(0, -1))).toEqual(['a\ufffd']);
  });

  test('JSON is undefined when it is empty, cut or absent', () => {
    expect(collect(jsonBody, '{"a"', ':[1]}')).toEqual([{ a: [1] }]);
    expect([...collect(jsonBody), ...collect(jsonBody, '{"a"'), parseJson(undefined)]).toEqual(
      Array(3).fill(undefined),
    );
  });

  test('toText takes bytes or text', () => {
    expect([toText(utf8('é')), toText('é')]).toEqual(['é', 'é']);
  });
});

test('lines end in LF, CRLF or the end, and blank ones are skipped', () => {
  expect(collect(lines, 'a\r', '\n\r\n \nb\rc\n', 'd')).toEqual(['a', 'b\rc', 'd']);
});

describe('server-sent events', () => {
  const message = (data: string) => ({ event: 'message', data });

  test.each([
    ['one space after the colon is dropped', 'data:a\n\ndata:  b: c\n\n', [message('a'), message(' b: c')]],
    ['data lines are joined', 'data: a\r\ndata\r\ndata: b\r\n\r\n', [message('a\n\nb')]],
    ['empty data is an event', 'data:\n\n', [message('')]],
    ['comments and other fields are ignored', ': ping\n\nretry: 5\ndatas: x\ndata: a\n\n', [message('a')]],
    ['a name with no data is dropped', 'event: x\n\ndata: a\n\n', [message('a')]],
    [
      'a name and an id last for one event',
      'data: a\nevent: x\nid: 7\n\ndata: b\n\n',
      [{ event: 'x', id: '7', data: 'a' }, message('b')],
    ],
    ['the end dispatches an open event', 'data: a', [message('a')]],
  ])('%s', (_, text, events) => {
    expect(collect(sse, text)).toStrictEqual(events);
  });

  test('an event is dispatched by its blank line, and no sooner', () => {
    const events: unknown[] = [];
    const sink = sse((event) => events.push(event));
    sink.push('data: a\n');
    expect(events).toEqual([]);
    sink.push('\n');
    expect(events).toEqual([message('a')]);
  });
});
