/** The smallest model that llama-server loads: a GGUF file of one layer, whose weights make it repeat one word. */

const WIDTH = 32;
const ALIGNMENT = 32;
const VALUE = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 };
const TOKEN = { normal: 1, unknown: 2, control: 3, byte: 6 };
const F32_TENSOR = 0;

const bytesOf = (numbers: Uint32Array | Float32Array | BigUint64Array): Buffer => Buffer.from(numbers.buffer);
const uint32 = (value: number): Buffer => bytesOf(Uint32Array.of(value));
const uint64 = (value: number): Buffer => bytesOf(BigUint64Array.of(BigInt(value)));
const float32 = (value: number): Buffer => bytesOf(Float32Array.of(value));
const text = (value: string): Buffer => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);

function entry(key: string, type: number, value: Buffer | Buffer[]): Buffer {
  const typed = Array.isArray(value)
    ? [uint32(VALUE.array), uint32(type), uint64(value.length), ...value]
    : [uint32(type), value];
  return Buffer.concat([text(key), ...typed]);
}

const VOCABULARY = [
  { piece: '<unk>', type: TOKEN.unknown },
  { piece: '<s>', type: TOKEN.control },
  { piece: '</s>', type: TOKEN.control },
  ...Array.from({ length: 256 }, (_, byte) => ({
    piece: `<0x${Buffer.of(byte).toString('hex').toUpperCase()}>`,
    type: TOKEN.byte,
  })),
  { piece: '▁tick', type: TOKEN.normal },
];

function metadata(): Buffer[] {
  const sizes = {
    context_length: 4096,
    embedding_length: WIDTH,
    feed_forward_length: WIDTH,
    block_count: 1,
    'attention.head_count': 1,
  };
  const pieces = VOCABULARY.map(({ piece }) => text(piece));
  const types = VOCABULARY.map(({ type }) => uint32(type));
  return [
    entry('general.architecture', VALUE.string, text('llama')),
    ...Object.entries(sizes).map(([name, size]) => entry(`llama.${name}`, VALUE.uint32, uint32(size))),
    entry('llama.attention.layer_norm_rms_epsilon', VALUE.float32, float32(1e-5)),
    entry('tokenizer.ggml.model', VALUE.string, text('llama')),
    entry('tokenizer.ggml.tokens', VALUE.string, pieces),
    entry('tokenizer.ggml.token_type', VALUE.int32, types),
  ];
}

/** Each is `WIDTH` wide. The layer adds nothing, and only the output's last row, the word's, scores. */
function tensors(): Record<string, Float32Array> {
  const rows = (count: number): Float32Array => new Float32Array(count * WIDTH);
  const projections = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  return {
    token_embd: rows(VOCABULARY.length).fill(1),
    output: rows(VOCABULARY.length).fill(1, -WIDTH),
    output_norm: rows(1).fill(1),
    'blk.0.attn_norm': rows(1),
    'blk.0.ffn_norm': rows(1),
    ...Object.fromEntries(projections.map((name) => [`blk.0.${name}`, rows(WIDTH)])),
  };
}

export function tinyModel(): Buffer {
  const weights = Object.entries(tensors());
  const entries = metadata();
  const header = [Buffer.from('GGUF'), uint32(3), uint64(weights.length), uint64(entries.length), ...entries];
  let offset = 0;
  for (const [name, values] of weights) {
    const shape = values.length === WIDTH ? [WIDTH] : [WIDTH, values.length / WIDTH];
    header.push(text(`${name}.weight`), uint32(shape.length), ...shape.map(uint64), uint32(F32_TENSOR), uint64(offset));
    offset += values.byteLength;
  }
  const headerLength = Buffer.concat(header).length;
  const padded = Buffer.concat(header, Math.ceil(headerLength / ALIGNMENT) * ALIGNMENT);
  return Buffer.concat([padded, ...weights.map(([, values]) => bytesOf(values))]);
}
