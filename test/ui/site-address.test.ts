import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { hostPattern, parseSiteAddress } from '../../lib/settings/site-address';

describe('parseSiteAddress', () => {
  it.each([
    ['localhost:4096', 'http://localhost:4096'],
    ['  LocalHost:4096/ \n', 'http://localhost:4096'],
    ['localhost : 4096', 'http://localhost:4096'],
    ['localhost:', 'http://localhost'],
    ['ｌｏｃａｌｈｏｓｔ：４０９６', 'http://localhost:4096'],
    ['\u200b"localhost:4096"', 'http://localhost:4096'],
    ['<http://127.0.0.1:8080>', 'http://127.0.0.1:8080'],
    ['192.168.1.20', 'http://192.168.1.20'],
    ['192.168.1.20:443', 'https://192.168.1.20'],
    ['[::1]:8080', 'http://[::1]:8080'],
    ['[::1]', 'http://[::1]'],
    ['::1', 'http://[::1]'],
    ['https://[FE80:0::1]/chat', 'https://[fe80::1]'],
    ['gpu_box', 'http://gpu_box'],
    ['studio.local', 'http://studio.local'],
    ['chat.localhost', 'http://chat.localhost'],
    ['chat.example.com', 'https://chat.example.com'],
    ['//chat.example.com', 'https://chat.example.com'],
    ['chat.example.com:3000', 'http://chat.example.com:3000'],
    ['chat.example.com:80', 'http://chat.example.com'],
    ['chat.example.com/tools/llama/', 'https://chat.example.com'],
    ['chat.example.com?next=https://other.example/a b@c*', 'https://chat.example.com'],
    ['HTTPS://Chat.Example.com:8443/c/12?x=1#end', 'https://chat.example.com:8443'],
    ['http://chat.example.com', 'http://chat.example.com'],
    ['http:/localhost:4096', 'http://localhost:4096'],
    ['https//localhost:4096', 'https://localhost:4096'],
    ['münchen.example', 'https://xn--mnchen-3ya.example'],
  ])('reads %j as %s', (typed, origin) => {
    expect(parseSiteAddress(typed)).toEqual({ origin });
  });

  it.each([
    [' \t', 'empty'],
    ['ftp://example.com', 'scheme'],
    ['ws://localhost:4096', 'scheme'],
    ['file:///home/chat.html', 'scheme'],
    ['javascript:alert(1)', 'scheme'],
    ['me:secret@example.com', 'credentials'],
    ['*.example.com', 'wildcard'],
    ['my server:4096', 'spaces'],
    ['localhost:65536', 'port'],
    ['localhost:0', 'port'],
    ['localhost:40a6', 'port'],
    ['4096', 'host'],
    [':4096', 'host'],
    ['http://', 'host'],
    ['192.168.1', 'host'],
    ['192.168.1.300', 'host'],
    ['127,0,0,1', 'host'],
    ['chat..example.com', 'host'],
    ['[::1', 'host'],
  ])('refuses %j for its %s', (typed, problem) => {
    expect(parseSiteAddress(typed)).toEqual({ problem });
  });

  it('never throws, and reads its own result as itself', () => {
    const piece = fc.constantFrom('http', '://', ':', '/', '[', ']', '::1', '.', '80', 'a', ' ', '%', '한', '\\');
    const address = fc.array(piece).map((pieces) => pieces.join(''));
    const isStable = (typed) => {
      const parsed = parseSiteAddress(typed);
      if ('origin' in parsed) expect(parseSiteAddress(parsed.origin)).toEqual(parsed);
    };
    fc.assert(fc.property(address, isStable), { seed: 1, numRuns: 3000 });
  });
});

describe('hostPattern', () => {
  afterEach(() => vi.unstubAllEnvs());

  it('names one port on Chrome, even the default', () => {
    expect(hostPattern('http://[::1]:4096')).toBe('http://[::1]:4096/*');
    expect(hostPattern('http://studio.local')).toBe('http://studio.local:80/*');
    expect(hostPattern('https://chat.example.com')).toBe('https://chat.example.com:443/*');
  });

  it('names no port on Firefox', () => {
    vi.stubEnv('FIREFOX', 'true');
    expect(hostPattern('http://localhost:4096')).toBe('http://localhost/*');
  });
});
