import { countSentence, countTable } from '../../api/describe-measures.ts';
import { encoderPlan, inputFrom, namesInput } from '../../api/inputs.ts';
import { countRun } from '../../api/start.ts';
import { option } from '../../base/messages.ts';
import type { CountResult } from '../../interview/courses/count.ts';
import { checkOutput } from '../../io/files/paths.ts';
import { withEncoder } from './encoder.ts';
import { startFileRun } from './file-run.ts';
import type { Host, Report } from './host.ts';
import { defaultJournalPath } from './job-journal.ts';
import type { JobOptions } from './schemas.ts';
import { chooseSource } from './sources/choose.ts';

const GOING_ON: Record<string, string> = {
  budget: `The budget is spent; ${option('more', 'N')} narrows the ranges.`,
  stopped: 'Run the same command to go on.',
};

const REPEATED =
  'No row was asked: this count is from the answers of an earlier run. If the question has changed since, start another journal.';

export async function run(
  job: JobOptions<'count'>,
  host: Host,
): Promise<Report<CountResult & { readonly journal: string }>> {
  const { file, report, within } = job;
  const options = await withEncoder(job, host);
  const source = await chooseSource(job, host);
  const journalPath = job.journal ?? defaultJournalPath('count');
  checkOutput('journal', journalPath, { 'input table': file, report });
  const input = namesInput(job) ? inputFrom(job) : undefined;
  const setup = {
    options: { ...options, journal: job.journal },
    source,
    journalPath,
    claim: 'file',
    input,
    reading: encoderPlan(options),
    start: countRun,
  } as const;
  const { interview, conduct, writeReport } = await startFileRun(setup, host);
  const extras = await conduct({ savedIn: () => report, product: 'findings', reported: () => ({ job: 'count' }) });
  const result = { ...interview.result(), ...extras };
  const ending = [extras.isReissued && REPEATED, GOING_ON[result.stopReason], `The answers are in ${result.journal}.`];
  return {
    result,
    prose:
      [countSentence(result), countTable(result), ending.filter(Boolean).join('\n')].join('\n\n') +
      (await writeReport(result)),
    warnings: result.warnings,
    status: within === undefined || result.stopReason === 'narrow-enough' ? 'done' : 'short',
  };
}
