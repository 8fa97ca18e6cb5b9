/** As much of protobuf and Connect framing as the stand-in needs, for its page and its server alike. */

const HEADER_LENGTH = 5;

function varint(value) {
  return value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))];
}

function field(number, value) {
  if (value === undefined) return [];
  if (Array.isArray(value)) return value.flatMap((each) => field(number, each));
  if (typeof value === 'number' || typeof value === 'boolean') return [...varint(number * 8), ...varint(Number(value))];
  const bytes = typeof value === 'string' ? new TextEncoder().encode(value) : encode(value);
  return [...varint(number * 8 + 2), ...varint(bytes.length), ...bytes];
}

/** A message from its fields by number. An object is a nested message, and an array a repeated field. */
export function encode(fields) {
  return Uint8Array.from(Object.entries(fields).flatMap(([number, value]) => field(Number(number), value)));
}

export function decode(bytes = new Uint8Array()) {
  const fields = new Map();
  let at = 0;
  const readVarint = () => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * readVarint());
  while (at < bytes.length) {
    const tag = readVarint();
    const number = readVarint();
    const isDelimited = tag % 8 === 2;
    if (!fields.has(tag >> 3)) fields.set(tag >> 3, []);
    fields.get(tag >> 3).push(isDelimited ? bytes.subarray(at, at + number) : number);
    if (isDelimited) at += number;
  }
  const first = (number) => fields.get(number)?.[0];
  return {
    has: (number) => fields.has(number),
    number: first,
    text: (number) => new TextDecoder().decode(first(number)),
    message: (number) => decode(first(number)),
    messages: (number) => (fields.get(number) ?? []).map((each) => decode(each)),
  };
}

export function frame(flags, payload) {
  const framed = new Uint8Array(HEADER_LENGTH + payload.length);
  framed[0] = flags;
  new DataView(framed.buffer).setUint32(1, payload.length);
  framed.set(payload, HEADER_LENGTH);
  return framed;
}

/** The whole frames at the start of some bytes, and what is left over. */
export function unframe(bytes) {
  const frames = [];
  let rest = bytes;
  while (rest.length >= HEADER_LENGTH) {
    const end = HEADER_LENGTH + new DataView(rest.buffer, rest.byteOffset).getUint32(1);
    if (end > rest.length) break;
    frames.push({ flags: rest[0], payload: rest.subarray(HEADER_LENGTH, end) });
    rest = rest.subarray(end);
  }
  return { frames, rest };
}
