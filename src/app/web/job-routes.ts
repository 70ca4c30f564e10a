import type { Context, Hono } from 'hono';
import * as z from 'zod/mini';
import { validate } from '../../base/validate.ts';
import { anyTokenSchema } from '../../rule/schema.ts';
import type { PageController } from './page-controller.ts';
import { POLL_MS } from './polling.ts';
import { changeSchema } from './protocol.ts';
import type { RowViews } from './row-views.ts';
import { pageApp } from './site.ts';

/** Long enough for a reply to leave. */
const REPLY_MS = 50;

const changeRequest = z.object({ version: z.int(), change: changeSchema });
const startOf = ({ req }: Context): number => Math.max(0, Math.floor(Number(req.query('start')) || 0));

/** What every page that answers questions has. */
export interface AnsweringPage extends Pick<PageController, 'state' | 'change' | 'candidates' | 'phrase'> {
  readonly rows: Pick<RowViews, 'history'>;
  /** Does what the next question will need, while the person reads this one. */
  prepare?(): Promise<void>;
}

export function answeringRoutes(page: AnsweringPage, onPoll?: (tab: string | undefined) => void): Hono {
  return pageApp('job', page.phrase)
    .get('state', async (context) => {
      onPoll?.(context.req.header('fewlabel-tab'));
      return context.json(await page.state());
    })
    .get('history', (context) => context.json(page.rows.history(startOf(context))))
    .get('candidates', (context) => {
      const { index, ticked, atLeast, query } = context.req.query();
      const rows = ticked?.split(',').filter(Boolean).map(Number);
      return context.json(page.candidates(Number(index), { ticked: rows, atLeast: Number(atLeast) || 0, query }));
    })
    .post('change', async (context) => {
      const { change, version } = validate(changeRequest, await context.req.json(), 'Reload the page.');
      const changed = await page.change(change, version);
      // The reply has to leave first. The next question meets any fault again, and reports it.
      setTimeout(() => page.prepare?.().catch(() => {}), REPLY_MS);
      return context.json(changed);
    });
}

/** The page of whoever started a job. `end` is called once they have finished it, or it cannot go on. */
export function jobApp(controller: PageController, end: () => void): Hono {
  const polledAt = new Map<string | undefined, number>();
  /** Another tab learns of the end when it next polls, so the server waits for that. */
  function endAfter(own?: string): void {
    const hasOtherTabs = [...polledAt].some(([tab, time]) => tab && tab !== own && Date.now() - time < 2 * POLL_MS);
    setTimeout(end, hasOtherTabs || controller.hasTeam ? 1.5 * POLL_MS : REPLY_MS);
  }
  void controller.brokenDown.then(() => endAfter());
  return answeringRoutes(controller, (tab) => polledAt.set(tab, Date.now()))
    .get('preview', async (context) => context.json((await controller.preview()) ?? null))
    .get('search', (context) => context.json(controller.rows.search(context.req.query('query') ?? '')))
    .get('examples', (context) =>
      context.json(
        controller.rows.examples(
          validate(anyTokenSchema, JSON.parse(context.req.query('token') ?? ''), 'Reload the page.'),
        ),
      ),
    )
    .get('result', (context) => {
      const { class: only, order } = context.req.query();
      return context.json(controller.resultRows({ only, order, start: startOf(context) }));
    })
    .post('finish', async (context) => {
      const finished = await controller.finish();
      endAfter(context.req.header('fewlabel-tab'));
      return context.json(finished);
    })
    .get(':file', async (context) => {
      const file = controller.downloads().find(({ href }) => href === context.req.param('file'));
      if (file === undefined) return context.text('This job has no such file to save, or not yet.', 400);
      return context.body((await file.content()) as string, 200, {
        'content-type': 'application/octet-stream',
        'content-disposition': `attachment; filename*=UTF-8''${encodeURIComponent(file.name)}`,
      });
    });
}
