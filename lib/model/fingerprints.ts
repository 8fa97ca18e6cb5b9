/** Ids that no longer fit in a bounded list are kept as 32-bit hashes, so that a long replay is still recognised. */

const MAX_FINGERPRINTS = 1024;

/** They are stored in one string, which takes half the room of a list of numbers. */
const LENGTH = 6;

/** FNV-1a, in base64. */
function fingerprint(id: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < id.length; index += 1) hash = Math.imul(hash ^ id.charCodeAt(index), 0x01000193);
  return btoa(String.fromCharCode(...[0, 8, 16, 24].map((shift) => (hash >>> shift) & 0xff))).slice(0, LENGTH);
}

export function withFingerprints(known: string | undefined, ids: string[]): string {
  return [known, ...ids.map(fingerprint)].join('').slice(-MAX_FINGERPRINTS * LENGTH);
}

export function hasFingerprint(known: string | undefined, id: string): boolean {
  return known?.includes(fingerprint(id)) ?? false;
}
