/** Ids that no longer fit in a bounded list are kept as 32-bit hashes, so that a long replay is still recognised. */

export const MAX_FINGERPRINTS = 1024;

/** FNV-1a. */
function fingerprint(id: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < id.length; index += 1) hash = Math.imul(hash ^ id.charCodeAt(index), 0x01000193);
  return hash;
}

export function withFingerprints(known: number[] | undefined, ids: string[]): number[] {
  return [...(known ?? []), ...ids.map(fingerprint)].slice(-MAX_FINGERPRINTS);
}

export function hasFingerprint(known: number[] | undefined, id: string): boolean {
  return known?.includes(fingerprint(id)) ?? false;
}
