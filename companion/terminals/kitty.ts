/** kitty can be asked only if the user has set `allow_remote_control` and `listen_on`. */
import { connect } from 'node:net';
import * as v from 'valibot';
import type { Terminal } from '../watch/terminal';
import type { RunProgram } from './run';

export interface KittyWindow {
  /** `unix:PATH`, or `unix:@NAME` for an abstract socket. */
  address: string;
  id: number;
}

const REPLY_TIMEOUT_MS = 1000;
const PREFIX = '\x1bP@kitty-cmd';
const SUFFIX = '\x1b\\';

const focusable = { is_focused: v.boolean() };
const WindowsSchema = v.array(v.object({ ...focusable, id: v.number() }));
const ListingSchema = v.array(
  v.object({ ...focusable, tabs: v.array(v.object({ ...focusable, windows: WindowsSchema })) }),
);

export function kittyWindowOf({
  env: { KITTY_LISTEN_ON, KITTY_WINDOW_ID = '', TERM_PROGRAM },
}: Terminal): KittyWindow | null {
  // kitty sets no TERM_PROGRAM, so one that is set belongs to a terminal that was started from kitty.
  const isKitty = !TERM_PROGRAM || TERM_PROGRAM === 'kitty';
  const isReachable = KITTY_LISTEN_ON?.startsWith('unix:') && /^\d+$/.test(KITTY_WINDOW_ID);
  return isKitty && isReachable && KITTY_LISTEN_ON ? { address: KITTY_LISTEN_ON, id: Number(KITTY_WINDOW_ID) } : null;
}

export async function focusKittyWindow({ address, id }: KittyWindow, run: RunProgram): Promise<boolean> {
  const args = ['@', '--to', address, 'focus-window', '--match', `id:${id}`];
  // Before version 0.27 there is no `kitten`.
  return ((await run('kitten', args)) ?? (await run('kitty', args))) !== null;
}

/** By kitty's remote control protocol, since `kitty @ ls` starts too slowly to be polled. */
async function listWindows(address: string): Promise<v.InferOutput<typeof ListingSchema>> {
  const path = address.replace(/^unix:/, '').replace(/^@/, '\0');
  const socket = connect({ path, signal: AbortSignal.timeout(REPLY_TIMEOUT_MS) }).setEncoding('utf8');
  socket.write(`${PREFIX}${JSON.stringify({ cmd: 'ls', version: [0, 14, 2] })}${SUFFIX}`);
  let reply = '';
  for await (const chunk of socket) {
    reply += chunk;
    if (reply.endsWith(SUFFIX)) break;
  }
  return v.parse(ListingSchema, JSON.parse(JSON.parse(reply.slice(PREFIX.length, -SUFFIX.length)).data));
}

/** Null if kitty does not have the keyboard, and undefined if it does not answer. */
export async function focusedKittyWindow(address: string): Promise<number | null | undefined> {
  const listing = await listWindows(address).catch(() => undefined);
  const isFocused = (part: { is_focused: boolean }): boolean => part.is_focused;
  return listing && (listing.find(isFocused)?.tabs.find(isFocused)?.windows.find(isFocused)?.id ?? null);
}
