/** Writes a picture as a PNG of 256 colours at most, which is a fraction of the size that a browser gives. */
import { crc32, deflateSync } from 'node:zlib';

const MAX_COLORS = 256;
const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
/** Eight bits a pixel, indexed; then the only compression and filter methods, and no interlacing. */
const FORMAT = Buffer.from([8, 3, 0, 0, 0]);

const channels = (color: number) => [color >> 16, (color >> 8) & 255, color & 255];

function distance(a: number, b: number): number {
  return Math.hypot(...[16, 8, 0].map((shift) => ((a >> shift) & 255) - ((b >> shift) & 255)));
}

/** Common colours first, so that flat areas stay exact; then whatever is not close to one of them. */
function choosePalette(commonestFirst: number[], tolerance = 2): number[] {
  const palette: number[] = [];
  for (const color of commonestFirst) {
    if (palette.every((chosen) => distance(chosen, color) > tolerance)) palette.push(color);
    if (palette.length > MAX_COLORS) return choosePalette(commonestFirst, tolerance + 1);
  }
  return palette;
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(type: string, ...data: Buffer[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...data]);
  return Buffer.concat([uint32(body.length - type.length), body, uint32(crc32(body))]);
}

export function palettePng(rgba: Buffer, width: number): Buffer {
  const pixels = Array.from({ length: rgba.length / 4 }, (_, index) => rgba.readUIntBE(index * 4, 3));
  const counts = new Map<number, number>();
  for (const color of pixels) counts.set(color, (counts.get(color) ?? 0) + 1);
  const colors = [...counts].sort(([, a], [, b]) => b - a).map(([color]) => color);
  const palette = choosePalette(colors);
  const nearest = new Map(
    colors.map((color) => {
      const distances = palette.map((chosen) => distance(chosen, color));
      return [color, distances.indexOf(Math.min(...distances))];
    }),
  );
  // Each line starts with its filter, and 0 is none.
  const lines = pixels.flatMap((color, index) => [...(index % width ? [] : [0]), nearest.get(color) ?? 0]);
  return Buffer.concat([
    SIGNATURE,
    chunk('IHDR', uint32(width), uint32(pixels.length / width), FORMAT),
    chunk('PLTE', Buffer.from(palette.flatMap(channels))),
    chunk('IDAT', deflateSync(Buffer.from(lines), { level: 9 })),
    chunk('IEND'),
  ]);
}
