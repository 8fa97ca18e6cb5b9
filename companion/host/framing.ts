/** The browser's framing for native messages: JSON, after its length as 32 bits, little-endian. */

const HEADER_BYTES = 4;
const MAX_MESSAGE_BYTES = 8 * 1024 * 1024;

export function frame(message: unknown): Buffer {
  const body = Buffer.from(JSON.stringify(message));
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32LE(body.length);
  return Buffer.concat([header, body]);
}

/** Throws at input that is not in this format, since the next message could not be found in it. */
export async function* readMessages(input: AsyncIterable<Buffer>): AsyncGenerator<unknown> {
  let pending = Buffer.alloc(0);
  for await (const chunk of input) {
    pending = Buffer.concat([pending, chunk]);
    while (pending.length >= HEADER_BYTES) {
      const end = HEADER_BYTES + pending.readUInt32LE();
      if (end > MAX_MESSAGE_BYTES) throw new Error('the input is not a native message. A browser runs this command.');
      if (pending.length < end) break;
      yield JSON.parse(pending.toString('utf8', HEADER_BYTES, end));
      pending = pending.subarray(end);
    }
  }
}
