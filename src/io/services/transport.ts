// How a request reaches a service, and how its refusal is read.

import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch, type RequestInit } from 'undici';
import { structureIn } from '../../base/nested.ts';

const LOOPBACK = 'localhost,127.0.0.1,[::1]';

/** A fetch that obeys HTTPS_PROXY, HTTP_PROXY and NO_PROXY. Unless the last is set, this machine is reached directly. */
export function proxiedFetch(): (url: string | URL | Request, init?: object) => ReturnType<typeof fetch> {
  const { env } = process;
  // The agent's own limits would cut every time-out to 300 seconds.
  const limits = { headersTimeout: 0, bodyTimeout: 0 };
  const hasProxy = env.https_proxy || env.HTTPS_PROXY || env.http_proxy || env.HTTP_PROXY;
  const dispatcher: Dispatcher = hasProxy
    ? new EnvHttpProxyAgent({ ...limits, noProxy: env.no_proxy ?? env.NO_PROXY ?? LOOPBACK })
    : new Agent(limits);
  return (url, init) => fetch(String(url), { ...(init as RequestInit), dispatcher });
}

/** Every text in some JSON whose key is one of these, however deep it lies. */
function textsAt(value: unknown, keys: readonly string[]): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, field]) =>
    typeof field === 'string' && keys.includes(key) ? field : textsAt(field, keys),
  );
}

/** A refusal in the one shape that the client reads, with any wait that it asks for. Services word theirs in many. */
export function refusalFrom(status: number, headers: Headers, body: string): Response {
  const structure = structureIn(body);
  const message =
    textsAt(structure, ['message', 'error', 'detail', 'msg']).join('. ') || body.replace(/<[^>]*>/g, ' ').trim();
  const [code] = [...textsAt(structure, ['code']), ...textsAt(structure, ['type', 'error_code', 'error_type'])];
  const [delay] = textsAt(structure, ['retryDelay']);
  if (delay && !headers.has('retry-after')) headers.set('retry-after', String(Number.parseFloat(delay)));
  return Response.json(message ? { error: { message, code } } : {}, { status, headers });
}

/** An error's message, and after it those of its causes, which say why a connection failed. */
export function withCauses(error: unknown): string {
  const { message, code, cause } = error as NodeJS.ErrnoException;
  const own = message === 'fetch failed' ? '' : message || (code ?? '');
  return [own, cause instanceof Error && withCauses(cause)].filter(Boolean).join(' ');
}
