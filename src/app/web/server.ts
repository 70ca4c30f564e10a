import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import * as z from 'zod/mini';
import { InputError, option } from '../../base/messages.ts';
import { validate } from '../../base/validate.ts';
import { formatRule } from '../../rule/rule-json.ts';
import { anyTokenSchema } from '../../rule/schema.ts';
import type { FileInterview } from '../person/file-interview.ts';
import { PageController } from './page-controller.ts';
import { POLL_MS } from './polling.ts';
import { changeSchema } from './protocol.ts';

const HOST = '127.0.0.1';

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

const FILES = {
  '': ['index.html', 'text/html'],
  'page.js': ['page.js', 'text/javascript'],
  'page.css': ['page.css', 'text/css'],
  'match.css': ['match.css', 'text/css'],
};

/** Long enough for a reply to leave. */
const REPLY_MS = 50;

const changeRequest = z.object({ version: z.int(), change: changeSchema });

export interface ServeOptions {
  /** Default: any that is free. */
  readonly port?: number;
  /** Ends the interview, as the page's Finish button does. */
  readonly signal: AbortSignal;
  onListening(url: string): void;
}

/** Serves the labelling page on this machine alone, until the person finishes. */
export async function servePage(
  fileInterview: FileInterview,
  { port = 0, signal, onListening }: ServeOptions,
): Promise<void> {
  const controller = new PageController(fileInterview);
  await controller.refresh();
  const secret = randomBytes(18).toString('base64url');
  const finished = new AbortController();
  const server = createServer();
  await once(server.listen(port, HOST), 'listening').catch((error) => {
    throw new InputError(
      `Cannot listen on port ${port} (${error.code}). Choose another ${option('port')}, or leave it out.`,
    );
  });
  const host = `${HOST}:${(server.address() as AddressInfo).port}`;
  const app = guarded(host, secret).route(
    `/${secret}/`,
    routes(controller, () => finished.abort()),
  );
  server.on('request', getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  onListening(`http://${host}/${secret}/`);
  if (!signal.aborted) await Promise.race([once(signal, 'abort'), once(finished.signal, 'abort')]);
  server.close();
  await controller.state();
  server.closeAllConnections();
}

/** Any page in the browser can send requests here, and so can any user of the machine. */
function guarded(host: string, secret: string): Hono {
  const expected = Buffer.from(secret);
  return new Hono()
    .use(async (context, next) => {
      for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
      const { host: asked, origin = `http://${host}` } = context.req.header();
      const given = Buffer.from(context.req.path.split('/')[1] ?? '');
      const knowsSecret = given.length === expected.length && timingSafeEqual(given, expected);
      if (asked === host && origin === `http://${host}` && knowsSecret) return next();
      return context.text('Open the whole address that fewlabel printed.', 403);
    })
    .use(bodyLimit({ maxSize: 64 * 1024 }))
    .get(`/${secret}`, (context) => context.redirect(`/${secret}/`))
    .onError((error, context) =>
      context.text(error.message, error instanceof InputError || error instanceof SyntaxError ? 400 : 500),
    );
}

function routes(controller: PageController, finish: () => void): Hono {
  const [app, polledAt] = [new Hono(), new Map<string | undefined, number>()];
  for (const [path, [file, type]] of Object.entries(FILES)) {
    // The build puts the page's files in a folder beside this code.
    const location = new URL(`./page/${file}`, import.meta.url);
    app.get(path, async (context) =>
      context.body(await readFile(location, 'utf8'), 200, { 'content-type': `${type}; charset=utf-8` }),
    );
  }
  return app
    .get('state', async (context) => {
      polledAt.set(context.req.header('fewlabel-tab'), Date.now());
      return context.json(await controller.state());
    })
    .get('preview', async (context) => context.json((await controller.preview()) ?? null))
    .get('history', (context) => context.json(controller.rows.history(Number(context.req.query('start')) || 0)))
    .get('search', (context) => context.json(controller.rows.search(context.req.query('query') ?? '')))
    .get('candidates', (context) => {
      const { index, ticked, atLeast, query } = context.req.query();
      const rows = ticked?.split(',').filter(Boolean).map(Number);
      return context.json(controller.candidates(Number(index), { ticked: rows, atLeast: Number(atLeast) || 0, query }));
    })
    .get('examples', (context) =>
      context.json(
        controller.rows.examples(
          validate(anyTokenSchema, JSON.parse(context.req.query('token') ?? ''), 'Reload the page.'),
        ),
      ),
    )
    .get('rule.json', (context) =>
      context.body(formatRule(controller.rule()), 200, {
        'content-type': 'application/json',
        'content-disposition': 'attachment; filename="rule.json"',
      }),
    )
    .post('change', async (context) => {
      const { change, version } = validate(changeRequest, await context.req.json(), 'Reload the page.');
      const changed = await controller.change(change, version);
      // The reply has to leave first. The next question meets any fault again, and reports it.
      setTimeout(() => controller.prepare().catch(() => {}), REPLY_MS);
      return context.json(changed);
    })
    .post('finish', async (context) => {
      const finished = await controller.finish();
      // Another tab learns of the end when it next polls, so the server waits for that.
      const hasOtherTabs = [...polledAt].some(
        ([tab, time]) => tab && tab !== context.req.header('fewlabel-tab') && Date.now() - time < 2 * POLL_MS,
      );
      setTimeout(finish, hasOtherTabs ? 1.5 * POLL_MS : REPLY_MS);
      return context.json(finished);
    });
}
