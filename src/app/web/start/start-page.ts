// The server of the first screen, which outlives its jobs.

import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { type Context, Hono } from 'hono';
import * as z from 'zod/mini';
import { InputError, optionsIn, type Spelling, spell, templateOf } from '../../../base/messages.ts';
import { SerialQueue } from '../../../base/serial-queue.ts';
import { validate } from '../../../base/validate.ts';
import { quoted } from '../../../base/wording.ts';
import type { Host } from '../../jobs/host.ts';
import { pageApp, type Site } from '../site.ts';
import { JobFolder } from './job-folder.ts';
import {
  checkedOptions,
  checkedReading,
  moreFields,
  optionsSchema,
  READING_FIELDS,
  readingIn,
  requestSchema,
  titleOf,
} from './offered-options.ts';
import { type OpenJob, openJob } from './open-job.ts';
import { type Options, type Overview, PAGE_JOBS, type TableReply } from './protocol.ts';
import { type SurveyedTable, surveyTable } from './table-overview.ts';
import { costSentence } from './target-cost.ts';
import { TeamRooms } from './team-rooms.ts';

const bodyOf = async <Schema extends z.ZodMiniType>({ req }: Context, schema: Schema): Promise<z.output<Schema>> =>
  validate(schema, await req.json(), 'Reload the page.');

export class StartPage {
  readonly app: Hono;
  private readonly spelling: Spelling;
  private readonly host: Host;
  private progress = '';
  private surveyed: { readonly key: string; readonly table: Promise<SurveyedTable> } | undefined;
  private readonly open = new Set<OpenJob>();
  private readonly rooms: TeamRooms;
  private readonly queue = new SerialQueue();

  /** The pages of its jobs are mounted in folders under its own. `reading` is what the command gave. */
  constructor(
    private readonly file: string,
    private readonly reading: Options,
    private readonly place: { readonly site: Site; readonly folder: string; readonly teamHost?: string },
    host: Host,
  ) {
    this.rooms = new TeamRooms(place.teamHost);
    this.spelling = {
      option: ({ name, value }) =>
        `“${titleOf(value === false ? `no ${name}` : name)}${['string', 'number'].includes(typeof value) ? `: ${value}` : ''}”`,
      job: (mention) => host.spelling?.job(mention) ?? mention.job,
    };
    this.host = { ...host, progress: (message) => this.report(typeof message === 'string' ? message : message()) };
    this.app = pageApp('start', (message) => spell(message, this.spelling))
      .get('overview', async (context) => context.json(await this.overview()))
      .get('progress', (context) => context.json(this.progress))
      .post('table', async (context) => context.json(await this.table(await bodyOf(context, optionsSchema))))
      .post('clusters', async (context) => {
        const { text, reading: own } = await bodyOf(
          context,
          z.object({ text: z.array(z.string()), reading: optionsSchema }),
        );
        return context.json((await this.survey(own)).clustersOf(text));
      })
      .post('cost', async (context) => {
        const request = await bodyOf(context, requestSchema);
        const { view } = await this.survey(readingIn(checkedOptions(request)));
        return context.json(costSentence(request, view.rowCount));
      })
      .post('start', async (context) => {
        const request = await bodyOf(context, requestSchema);
        const after = request.after === undefined ? undefined : (await this.folderNamed(request.after)).keeper;
        const folder = await JobFolder.create(file, { job: request.job, options: checkedOptions(request), after });
        return context.json(
          await this.enter(folder).catch((error) => folder.remove().then(() => Promise.reject(error))),
        );
      })
      .post('open', async (context) => {
        const { name } = await bodyOf(context, z.object({ name: z.string() }));
        return context.json(await this.enter(await this.folderNamed(name)));
      });
  }

  /** Opens the jobs that teams were at work on, so that their links work again. */
  async resumeTeams(): Promise<void> {
    for (const folder of (await JobFolder.all(this.file)).filter(({ isTeamAtWork }) => isTeamAtWork).reverse())
      await this.enter(folder).catch((error) =>
        this.host.warn([`${folder.name} could not be opened. ${templateOf(error)}`]),
      );
  }

  async close(): Promise<void> {
    await Promise.all([...this.open].map((job) => job.close()));
    await this.rooms.close();
  }

  private report(sentence: string): void {
    this.progress = sentence;
  }

  private async overview(): Promise<Overview> {
    const folders = await JobFolder.all(this.file);
    return {
      file: basename(this.file),
      reading: { ...readingIn(folders[0]?.request.options ?? {}), ...this.reading },
      readingFields: READING_FIELDS,
      moreFields: Object.fromEntries(PAGE_JOBS.map((job) => [job, moreFields(job)])),
      jobs: await Promise.all(folders.map((folder) => folder.view(folders))),
      endedTeams: [...this.open]
        .filter(({ folder }) => folder.request.options.people !== undefined && !folder.isTeamAtWork)
        .map(({ folder }) => folder.name),
    };
  }

  /** The file is read again if it has changed, so that mending it and reloading the page is enough. */
  private async survey(reading: Options): Promise<SurveyedTable> {
    const stats = await stat(this.file).catch(() => undefined);
    const key = JSON.stringify([Object.entries(checkedReading(reading)).sort(), stats?.mtimeMs, stats?.size]);
    if (this.surveyed?.key !== key) this.surveyed = { key, table: surveyTable(this.file, reading, this.host.progress) };
    return this.surveyed.table;
  }

  private async table(reading: Options): Promise<TableReply> {
    const said = (templates: readonly string[]): Pick<TableReply, 'named' | 'remedies'> => {
      const mentions = templates
        .flatMap(optionsIn)
        .filter(({ name }) => READING_FIELDS.some((field) => field.name === name));
      return {
        named: mentions.map(({ name }) => name),
        remedies: mentions.flatMap(({ name, value, choices = [value ?? []].flat() }) =>
          choices.map((one) => ({ name, value: one })),
        ),
      };
    };
    try {
      const { view } = await this.survey(reading);
      return { table: { ...view, notes: view.notes.map((note) => spell(note, this.spelling)) }, ...said(view.notes) };
    } catch (error) {
      return { fault: spell(templateOf(error), this.spelling), ...said([templateOf(error)]) };
    }
  }

  /** A name is looked up among the table's jobs, and never used as a path. */
  private async folderNamed(name: string): Promise<JobFolder> {
    const folder = (await JobFolder.all(this.file)).find((one) => one.name === name);
    if (folder === undefined) throw new InputError(`This table has no job ${quoted(name)}. Reload the page.`);
    return folder;
  }

  /** Gives the address of a job's page. A job holds its whole table, so the others are closed, unless a team is at work on them. */
  private enter(folder: JobFolder): Promise<string> {
    const { site, folder: own } = this.place;
    const path = `${encodeURIComponent(folder.name)}/`;
    return this.queue.run(async () => {
      if ([...this.open].some((job) => job.folder.name === folder.name)) return path;
      const isInTheWay = (job: OpenJob): boolean => !job.folder.isTeamAtWork || job.folder.keeper === folder.keeper;
      await Promise.all([...this.open].filter(isInTheWay).map((job) => job.close()));
      this.report('');
      const job = await openJob(folder, this.host, this.spelling, this.rooms);
      const mounted = `${own}/${path.slice(0, -1)}`;
      site.mount(mounted, job.app);
      this.open.add(job);
      void job.ended.then(() => {
        this.open.delete(job);
        site.mount(mounted, CLOSED);
      });
      return path;
    });
  }
}

/** Takes the place of a job that is no longer open. */
const CLOSED = new Hono().all('*', ({ req, redirect, text }) =>
  req.path.endsWith('/')
    ? redirect('../')
    : text('This job was closed when another was opened. Reload to see all jobs.', 410),
);
