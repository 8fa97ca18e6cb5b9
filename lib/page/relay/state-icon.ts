/** Draws a state on a site's icon. */
import type { State } from '../../model/vocabulary';

const SIZE = 32;

/** Each glyph is a path within a disc of radius 10 about the origin. */
const STYLES: Record<State, { color: string; glyph: string }> = {
  inactive: { color: '#5b6472', glyph: '' },
  running: { color: '#2563eb', glyph: 'M0-5V0L4 3' },
  waiting_for_user: { color: '#b45309', glyph: 'M0-5V1M0 5V5.1' },
  completed: { color: '#15803d', glyph: 'M-5 0L-1 4L5-4' },
  blocked: { color: '#c62828', glyph: 'M-4-4L4 4M4-4L-4 4' },
  stalled: { color: '#8a3fa8', glyph: 'M-3-4V4M3-4V4' },
  unknown: { color: '#5b6472', glyph: 'M-5 0H5' },
};

/** From the browser's cache alone, since we make no request to a provider. */
async function cachedImage(address: string): Promise<HTMLImageElement> {
  const response = await fetch(address, { cache: 'only-if-cached', mode: 'same-origin' });
  const image = new Image();
  image.src = URL.createObjectURL(await response.blob());
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return image;
}

/** A data URL. Where the site's icon cannot be had, the state takes its whole place. */
export async function iconWithState(address: string, state: State): Promise<string> {
  const icon = await cachedImage(address).catch(() => null);
  const canvas = Object.assign(document.createElement('canvas'), { width: SIZE, height: SIZE });
  const context = canvas.getContext('2d');
  if (!context) return address;
  if (icon) context.drawImage(icon, 0, 0, SIZE, SIZE);
  const radius = icon ? 10 : SIZE / 2;
  context.setTransform(radius / 10, 0, 0, radius / 10, SIZE - radius, SIZE - radius);
  Object.assign(context, { fillStyle: STYLES[state].color, strokeStyle: '#fff', lineWidth: 2.8, lineCap: 'round' });
  context.arc(0, 0, 10, 0, 2 * Math.PI);
  context.fill();
  context.stroke(new Path2D(STYLES[state].glyph));
  return canvas.toDataURL();
}
