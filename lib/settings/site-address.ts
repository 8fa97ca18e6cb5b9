export const SITE_ADDRESS_PROBLEMS = ['empty', 'scheme', 'credentials', 'wildcard', 'spaces', 'port', 'host'] as const;
export type SiteAddressProblem = (typeof SITE_ADDRESS_PROBLEMS)[number];

export type SiteAddress = { origin: string } | { problem: SiteAddressProblem };

const HIGHEST_PORT = 65535;
const IPV4 = /^\d+\.\d+\.\d+\.\d+$/;
const HOST_NAME = /^([\w-]+\.)*[\w-]+\.?$/;
const LOCAL_NAME = /^[^.]+$|\.(local|localhost)$/;
/** Tolerates a slash too few or a missing colon, but leaves `http:4096` to mean a host and its port. */
const SCHEME = /^(?:(https?)(?::\/+|\/\/)|([a-z][a-z\d+.-]*):\/\/|(about|data|file|javascript|mailto):)/;

/** Undoes what pasting and input methods add: full-width forms, invisible marks, quotes and stray spaces. */
function tidy(typed: string): string {
  return typed
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/^[\s"'`<“‘]+|[\s"'`>”’]+$/g, '')
    .replace(/\s*([:/])\s*/g, '$1')
    .toLowerCase();
}

function splitAuthority(authority: string): { host: string; port: string } {
  if (URL.canParse(`http://[${authority}]`)) return { host: `[${authority}]`, port: '' };
  const [, host = authority, port = ''] = /^(\[.*\]|[^:[]*):(.*)$/.exec(authority) ?? [];
  return { host, port };
}

function isPort(port: string): boolean {
  return /^\d+$/.test(port) && Number(port) >= 1 && Number(port) <= HIGHEST_PORT;
}

function canonicalHost(host: string): string | null {
  if (!URL.canParse(`http://${host}`)) return null;
  const { hostname } = new URL(`http://${host}`);
  // URL reads a bare number as an IPv4 address, but whoever typed `4096` meant a port.
  if (IPV4.test(hostname)) return hostname === host ? hostname : null;
  return hostname.startsWith('[') || HOST_NAME.test(hostname) ? hostname : null;
}

function likelyScheme(host: string, port: string): string {
  if (port !== '') return Number(port) === 443 ? 'https' : 'http';
  return host.startsWith('[') || IPV4.test(host) || LOCAL_NAME.test(host) ? 'http' : 'https';
}

/** The origin that someone means by what they typed or pasted, or why there is none. */
export function parseSiteAddress(typed: string): SiteAddress {
  const address = tidy(typed);
  if (address === '') return { problem: 'empty' };
  const [prefix = '', scheme] = SCHEME.exec(address) ?? [];
  if (prefix !== '' && !scheme) return { problem: 'scheme' };

  const [authority = ''] = address
    .slice(prefix.length)
    .replace(/^\/\//, '')
    .split(/[/\\?#]/);
  if (authority.includes('@')) return { problem: 'credentials' };
  if (authority.includes('*')) return { problem: 'wildcard' };
  if (/\s/.test(authority)) return { problem: 'spaces' };

  const { host, port } = splitAuthority(authority);
  const hostname = canonicalHost(host);
  if (hostname === null) return { problem: 'host' };
  if (port !== '' && !isPort(port)) return { problem: 'port' };
  return { origin: new URL(`${scheme ?? likelyScheme(hostname, port)}://${hostname}:${port}`).origin };
}

/**
 * The match pattern for one origin. Chrome takes a pattern with no port to mean every port, so the default one is
 * spelled out. Firefox never matches a pattern that has a port, so there the origin must be checked at run time.
 */
export function hostPattern(origin: string): string {
  const { protocol, hostname, port } = new URL(origin);
  if (import.meta.env.FIREFOX) return `${protocol}//${hostname}/*`;
  return `${protocol}//${hostname}:${port || (protocol === 'https:' ? 443 : 80)}/*`;
}
