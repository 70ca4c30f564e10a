// A job that is started on the page gets a new folder beside its table, so it can overwrite nothing that was there.

import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, rmdir } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod/mini';
import { InputError } from '../../../base/messages.ts';
import { writeAtomically } from '../../../io/files/atomic-file.ts';
import { fileError } from '../../../io/files/file-errors.ts';
import { openJournal } from '../../../io/files/journal-file.ts';
import { checkedOptions, requestSchema } from './offered-options.ts';
import type { EarlierJobView, JobRequest, Options } from './protocol.ts';

const [JOB_FILE, JOURNAL, REPORT] = ['job.json', 'answers.labels.jsonl', 'report.html'];
const NOUNS = { label: 'labelled', ask: 'rule', audit: 'checked', count: 'counted', match: 'duplicates' };

const savedSchema = z.extend(requestSchema, {
  format: z.literal(1),
  table: z.string(),
  started: z.string(),
  headline: z.optional(z.string()),
  /** The answers that its result used. A later job may add more to the same journal. */
  answers: z.optional(z.int()),
  /** The hash of each file as the job last wrote it. */
  written: z.record(z.string(), z.string()),
});

async function hashOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex');
}

export class JobFolder {
  readonly path: string;

  private constructor(
    private readonly file: string,
    readonly name: string,
    private saved: z.output<typeof savedSchema>,
  ) {
    this.path = join(dirname(file), name);
  }

  static async create(file: string, request: JobRequest): Promise<JobFolder> {
    const stem = `${basename(file).replace(/(?<=.)\.\w+(?:\.gz)?$/, '')}-${NOUNS[request.job]}`;
    const saved = {
      format: 1,
      table: basename(file),
      started: new Date().toISOString(),
      ...request,
      written: {},
    } as const;
    for (let number = 1; ; number++) {
      const folder = new JobFolder(file, number === 1 ? stem : `${stem}-${number}`, saved);
      try {
        await mkdir(folder.path);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'EEXIST') continue;
        throw fileError(error, 'write', folder.path);
      }
      await folder.note({});
      return folder;
    }
  }

  /** The table's jobs, the newest first. A link to a folder is no folder here, since it could lead anywhere. */
  static async all(file: string): Promise<JobFolder[]> {
    const folders: JobFolder[] = [];
    for (const entry of await readdir(dirname(file), { withFileTypes: true })) {
      const path = join(dirname(file), entry.name, JOB_FILE);
      const read =
        entry.isDirectory() &&
        (await readFile(path, 'utf8')
          .then(JSON.parse)
          .catch(() => undefined));
      const { data } = savedSchema.safeParse(read);
      if (data?.table === basename(file)) folders.push(new JobFolder(file, entry.name, data));
    }
    return folders.sort((left, right) => right.saved.started.localeCompare(left.saved.started));
  }

  get request(): JobRequest {
    const { job, options, after } = this.saved;
    return { job, options, after };
  }

  get isTeamAtWork(): boolean {
    return this.saved.options.people !== undefined && this.saved.headline === undefined;
  }

  /** The name of the folder that holds its answers. */
  get keeper(): string {
    return this.saved.after ?? this.name;
  }

  /** The options of its command. Anyone may have written the folder, so they are checked as a request's are. */
  async options(): Promise<Options> {
    const { file, path, keeper, request } = this;
    const keeping = (await JobFolder.all(file)).find(({ name }) => name === keeper);
    if (keeping === undefined)
      throw new InputError(`This job's answers were in the folder ${keeper}. Put that back beside the table.`);
    for (const folder of [path, keeping.path]) {
      const link = (await readdir(folder, { withFileTypes: true })).find((entry) => entry.isSymbolicLink());
      if (link)
        throw new InputError(
          `${join(folder, link.name)} is a link, which could lead outside the table's folder. Put the file itself there.`,
        );
    }
    const table = join(path, `table${/\.(?:parquet|jsonl|tsv)$/i.exec(file)?.[0] ?? '.csv'}`);
    const [report, rule] = [join(path, REPORT), join(path, 'rule.json')];
    const files = {
      label: { file, out: table, report },
      ask: { file, out: rule, report },
      audit: { file, report },
      count: { file, report },
      match: { left: file, out: table, report },
    }[request.job];
    return { ...checkedOptions(request), ...files, journal: join(keeping.path, JOURNAL) };
  }

  async view(folders: readonly JobFolder[]): Promise<EarlierJobView> {
    const { started, headline, answers = await this.answersInJournal(folders) } = this.saved;
    return { ...this.request, name: this.name, started, headline, answers };
  }

  private async answersInJournal(folders: readonly JobFolder[]): Promise<number> {
    const keeping = folders.find(({ name }) => name === this.keeper);
    const read = keeping && (await openJournal(join(keeping.path, JOURNAL)).catch(() => undefined));
    const standing = new Map<string, number>();
    for (const record of read?.journal ?? [])
      if (record.type === 'answer' || record.type === 'recheck' || record.type === 'undo')
        standing.set(record.row, (standing.get(record.row) ?? 0) + (record.type === 'undo' ? -1 : 1));
    return [...standing.values()].filter(Boolean).length;
  }

  async noteEnding({ headline, answers }: Pick<JobFolder['saved'], 'headline' | 'answers'> = {}): Promise<void> {
    if (headline !== this.saved.headline || answers !== this.saved.answers) await this.note({ headline, answers });
  }

  /** Gives another name to each output that is not as the job left it, and says so. Call it before they are written again. */
  async keepEdits(): Promise<string[]> {
    const sentences: string[] = [];
    for (const [name, hash] of Object.entries(await this.hashes())) {
      if (hash === this.saved.written[name]) continue;
      const keptAs = (number: number): string =>
        join(this.path, name.replace('.', `.edited${number > 1 ? `-${number}` : ''}.`));
      let number = 1;
      while (existsSync(keptAs(number))) number++;
      await rename(join(this.path, name), keptAs(number));
      sentences.push(`${name} had been changed since it was saved, so that version is kept as ${keptAs(number)}.`);
    }
    return sentences;
  }

  async noteWritten(): Promise<void> {
    await this.note({ written: await this.hashes() });
  }

  /** For a job that could not start. A folder that holds anything else stays. */
  async remove(): Promise<void> {
    if ((await readdir(this.path)).length > 1) return;
    await rm(join(this.path, JOB_FILE));
    await rmdir(this.path);
  }

  /** A rule is left out, since saving one keeps its edits already. */
  private async hashes(): Promise<Record<string, string>> {
    const isOutput = (name: string): boolean =>
      name === REPORT || basename(name, extname(name)) === 'table' || name === 'table.matcher.json';
    const names = (await readdir(this.path)).filter(isOutput);
    return Object.fromEntries(
      await Promise.all(names.map(async (name) => [name, await hashOf(join(this.path, name))])),
    );
  }

  private async note(fields: Partial<JobFolder['saved']>): Promise<void> {
    this.saved = { ...this.saved, ...fields };
    await writeAtomically(join(this.path, JOB_FILE), `${JSON.stringify(this.saved, undefined, 2)}\n`);
  }
}
