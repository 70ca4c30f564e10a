// The proxies here answer by themselves, so no request leaves this machine.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { embeddingService } from '../../src/io/services/encoders/embedding-service.ts';
import { proxyFor } from '../../src/io/services/proxy.ts';
import { proxiedFetch } from '../../src/io/services/transport.ts';
import { send, serve } from '../support/mock-service.ts';

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
});
afterEach(() => vi.unstubAllEnvs());

const VECTOR = { data: [{ embedding: [1] }] };
const encodeAt = (url) => embeddingService('small', url, 30, () => {})(['a']);

/** Starts a proxy for all requests, named without a scheme, and gives the list of what it is asked. */
async function startProxy(user = '') {
  const asked = [];
  const note = ({ method, url, headers }) =>
    asked.push([method, url, headers['proxy-authorization']].filter(Boolean).join(' '));
  const proxy = createServer((request, response) => note(request) && send(response, 200, VECTOR));
  proxy.on('connect', (request, socket) => note(request) && socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close().closeAllConnections());
  for (const name of ['http_proxy', 'HTTPS_PROXY']) vi.stubEnv(name, `${user}127.0.0.1:${proxy.address().port}`);
  return asked;
}

test('plain HTTP goes through the proxy without a tunnel, and HTTPS with one', async () => {
  const asked = await startProxy('ann:secret@');
  expect(await encodeAt('http://service.invalid/v1')).toEqual([[1]]);
  await expect(proxiedFetch()('https://service.invalid/v1')).rejects.toThrow();
  const login = `Basic ${btoa('ann:secret')}`;
  expect(asked).toEqual([`POST http://service.invalid/v1/embeddings ${login}`, `CONNECT service.invalid:443 ${login}`]);
});

test('this machine is reached directly, whatever NO_PROXY says, and a redirect takes its own route', async () => {
  const asked = await startProxy();
  vi.stubEnv('NO_PROXY', '.corp.example');
  expect([await encodeAt(await serve((_, response) => send(response, 200, VECTOR))), asked]).toEqual([[[1]], []]);
  const moved = await serve((_, response) => send(response, 302, {}, { location: 'http://service.invalid/file' }));
  await proxiedFetch()(moved);
  expect(asked).toEqual(['GET http://service.invalid/file']);
});

test.each([
  ['', 'http://localhost:8080', true],
  ['', 'http://127.0.0.2', true],
  ['', 'http://[::1]:8080', true],
  ['', 'http://notlocalhost', false],
  ['*', 'https://llm.example', true],
  ['corp.example', 'https://llm.corp.example', true],
  ['other.example, .CORP.example', 'https://corp.example', true],
  ['*.corp.example', 'https://llm.corp.example.', true],
  ['corp.example', 'https://megacorp.example', false],
  ['corp.example:443', 'https://corp.example', true],
  ['corp.example:443', 'http://corp.example', false],
  ['192.0.2.0/24', 'http://192.0.2.7:8080', true],
  ['192.0.2.0/30,2.7,192.0.2.0/99', 'http://192.0.2.7', false],
  ['2001:db8::/32', 'http://[2001:db8::1]', true],
])('with NO_PROXY=%j, that %s is reached directly is %j', (list, url, isDirect) => {
  vi.stubEnv('ALL_PROXY', 'proxy.example:3128');
  vi.stubEnv('NO_PROXY', list);
  expect(proxyFor(new URL(url))).toBe(isDirect ? undefined : 'http://proxy.example:3128');
});

test('a proxy is for its own scheme, and one that cannot be used is named without its password', () => {
  vi.stubEnv('http_proxy', 'socks5://ann:secret@127.0.0.1:1');
  expect(proxyFor(new URL('https://service.invalid'))).toBeUndefined();
  expect(() => embeddingService('small', 'http://service.invalid', 30, () => {})).toThrow(
    /^http_proxy names no(?!.*secret)/,
  );
});
