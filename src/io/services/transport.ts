// How a request reaches a service, and how its refusal is read.

import { Agent, Dispatcher, fetch, Pool, ProxyAgent, type RequestInit } from 'undici';
import { structureIn } from '../../base/nested.ts';
import { proxyFor } from './proxy.ts';

/** An agent's own limits would cut every time-out to 300 seconds. */
const NO_LIMITS = { headersTimeout: 0, bodyTimeout: 0 };

/** Many proxies allow a tunnel only to port 443, so plain HTTP is sent without one. */
const agentFor = (proxy: string | undefined): Dispatcher =>
  proxy === undefined
    ? new Agent(NO_LIMITS)
    : new ProxyAgent({
        uri: proxy,
        proxyTunnel: false,
        factory: (origin, options) => new Pool(origin, { ...options, ...NO_LIMITS }),
      });

/** It chooses for each request, since a redirect may lead to a host that has another route. */
class Router extends Dispatcher {
  private readonly agents = new Map<string | undefined, Dispatcher>();

  override dispatch(options: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandlers): boolean {
    const proxy = proxyFor(new URL(String(options.origin)));
    const agent = this.agents.get(proxy) ?? agentFor(proxy);
    this.agents.set(proxy, agent);
    return agent.dispatch(options, handler);
  }
}

/** A fetch that goes through the proxies that the environment names. */
export function proxiedFetch(): (url: string | URL | Request, init?: object) => ReturnType<typeof fetch> {
  const dispatcher = new Router();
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
