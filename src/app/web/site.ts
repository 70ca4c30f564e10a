// A server whose pages each live at an address with a secret in it.

import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { getMimeType } from 'hono/utils/mime';
import { InputError, option, templateOf } from '../../base/messages.ts';

const LOOPBACK = '127.0.0.1';

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

const ASSETS = ['page.js', 'page.css', 'match.css', 'result.css', 'start.css'];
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

/** Any page in the browser can send requests here, and so can any user of the machine. */
export async function openSite(port: number = 0): Promise<Site> {
  const [server, apps] = [createServer(), new Map<string, Hono>()];
  await once(server.listen(port, LOOPBACK), 'listening').catch((error) => {
    throw new InputError(
      `Cannot listen on port ${port} (${error.code}). Choose another ${option('port')}, or leave it out.`,
    );
  });
  const bound = (server.address() as AddressInfo).port;
  const authority = `${LOOPBACK}:${bound}`;

  async function respond(request: Request): Promise<Response> {
    const [{ headers }, path] = [request, new URL(request.url).pathname.slice(1)];
    const isOwn = headers.get('host') === authority && [null, `http://${authority}`].includes(headers.get('origin'));
    const app = isOwn ? apps.get(keyOf(path.replace(/\/[^/]*$/, ''))) : undefined;
    if (app === undefined) return new Response('Open the whole address that fewlabel printed.', { status: 403 });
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
      await drained;
      server.closeAllConnections();
    },
  };
}
