/** Null when none of them is a finite time. */
export function earliest(...times: (number | null | undefined)[]): number | null {
  const first = Math.min(...times.map((time) => time ?? Number.POSITIVE_INFINITY));
  return Number.isFinite(first) ? first : null;
}

/** The time that a `Retry-After` header names, as a number of seconds or as a date. */
export function parseRetryAfter(header: string | null, now: number): number | null {
  const value = header?.trim() ?? '';
  const time = /^\d+$/.test(value) ? now + Number(value) * 1000 : Date.parse(value);
  return Number.isFinite(time) ? time : null;
}
