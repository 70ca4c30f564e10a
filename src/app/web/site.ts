// A server whose pages each live at an address with a secret in it.

import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { hostname } from 'node:os';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { getMimeType } from 'hono/utils/mime';
import { InputError, option, templateOf } from '../../base/messages.ts';
import { quoted } from '../../base/wording.ts';

const LOOPBACK = '127.0.0.1';

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

const ASSETS = ['page.js', 'page.css', 'match.css', 'result.css', 'start.css'];
/** After a long fit, a shorter wait would close connections whose next request has already been sent. */
const KEEP_ALIVE_MS = 600_000;
const MOST_BODY_BYTES = 256 * 1024;

export const newSecret = (): string => randomBytes(18).toString('base64url');

/** The routes of one page, which are all in one folder. `view` names the screen that its script draws. */
export function pageApp(view: 'start' | 'job', phrase: (message: string) => string): Hono {
  // The build puts the page's files in a folder beside this code.
  const read = (file: string): Promise<string> => readFile(new URL(`./page/${file}`, import.meta.url), 'utf8');
  const app = new Hono({ getPath: ({ url }) => new URL(url).pathname.replace(/.*\//, '/') })
    .use(bodyLimit({ maxSize: MOST_BODY_BYTES }))
    .get('/', async (context) =>
      context.html((await read('index.html')).replace('data-view=""', `data-view="${view}"`)),
    )
    .onError((error, context) =>
      context.text(phrase(templateOf(error)), error instanceof InputError || error instanceof SyntaxError ? 400 : 500),
    );
  for (const file of ASSETS)
    app.get(file, async (context) =>
      context.body(await read(file), 200, { 'content-type': getMimeType(file) as string }),
    );
  return app;
}

export interface Site {
  readonly port: number;
  /** Serves a page in a folder whose path starts with a secret, and gives its address. */
  mount(folder: string, app: Hono): string;
  unmount(folder: string): void;
  /** Stops listening, and cuts off what is still connected once `drained` has settled. */
  close(drained?: Promise<unknown>): Promise<void>;
}

/** A look-up by hash takes no longer for a secret that is nearly right. */
const keyOf = (folder: string): string => createHash('sha256').update(folder).digest('hex');

export interface Address {
  /** Default: this machine alone. */
  readonly host?: string;
  /** Default: any that is free. */
  readonly port?: number;
}

/** What a person should know before others can reach the page. */
export function exposureOf({ host = LOOPBACK }: Address): string[] {
  return /^(?:127\.[\d.]+|::1|localhost)$/.test(host)
    ? []
    : [
        `Any machine that can reach ${host} can now reach this page, and nothing is encrypted: whoever sees the traffic sees the rows and the links. Use it only on a network that you trust.`,
      ];
}

/** Any page in the browser can send requests here, and so can any user of the machine. */
export async function openSite({ host, port = 0 }: Address): Promise<Site> {
  const [server, apps] = [createServer({ keepAliveTimeout: KEEP_ALIVE_MS }), new Map<string, Hono>()];
  if (host?.trim() === '') throw new InputError(`${option('host')} is blank. Give an address, or leave it out.`);
  await once(server.listen(port, host ?? LOOPBACK), 'listening').catch(({ code }) => {
    throw new InputError(
      host === undefined || code === 'EADDRINUSE' || code === 'EACCES'
        ? `Cannot listen on port ${port} (${code}). Stop the program that has it, or choose another with ${option('port')}.`
        : `Cannot listen on ${quoted(host)} (${code}). Give ${option('host')} one of this machine's addresses, or 0.0.0.0 for all.`,
    );
  });
  const bound = (server.address() as AddressInfo).port;
  const name = host === '0.0.0.0' || host === '::' ? hostname() : (host ?? LOOPBACK);
  const authority = `${isIPv6(name) ? `[${name}]` : name}:${bound}`;

  /** Behind a proxy the page has a name that is not known here, so only the browser can say that a request is from elsewhere. */
  function isOwn({ headers, method }: Request): boolean {
    if (host !== undefined) return method === 'GET' || [null, 'same-origin'].includes(headers.get('sec-fetch-site'));
    const asked = headers.get('host') ?? '';
    return (
      [authority, `localhost:${bound}`].includes(asked) && [null, `http://${asked}`].includes(headers.get('origin'))
    );
  }
  async function respond(request: Request): Promise<Response> {
    const path = new URL(request.url).pathname.slice(1);
    const app = isOwn(request) ? apps.get(keyOf(path.replace(/\/[^/]*$/, ''))) : undefined;
    if (app === undefined)
      return new Response('This link is not whole, or no longer works. Ask for it again.', { status: 403 });
    return path.includes('/')
      ? app.fetch(request)
      : new Response(null, { status: 302, headers: { location: `/${path}/` } });
  }
  const listener = getRequestListener(respond, { overrideGlobalObjects: false });
  server.on('request', (request, response) => listener(request, response.setHeaders(new Map(Object.entries(HEADERS)))));
  return {
    port: bound,
    mount(folder, app) {
      apps.set(keyOf(folder), app);
      return `http://${authority}/${folder}/`;
    },
    unmount: (folder) => void apps.delete(keyOf(folder)),
    async close(drained) {
      server.close();
      await Promise.resolve(drained).finally(() => server.closeAllConnections());
    },
  };
}
