import { countSentence, countTable } from '../../api/describe-measures.ts';
import { encoderPlan, impliedInput, inputFrom, namesInput } from '../../api/inputs.ts';
import { countRun, type RunInputs } from '../../api/start.ts';
import { option, withSpeltWarnings } from '../../base/messages.ts';
import type { CountResult } from '../../interview/agendas/count.ts';
import type { Run } from '../../interview/question-loop.ts';
import { writeAtomically } from '../../io/files/atomic-file.ts';
import { checkOutput } from '../../io/files/paths.ts';
import type { Row } from '../../rule/rule.ts';
import { withEncoder } from './encoder.ts';
import { startFileRun } from './file-run.ts';
import { findOwnJournal } from './findings-journal.ts';
import type { Host, Report } from './host.ts';
import type { JournalSearch } from './journal-choice.ts';
import { loadDataset } from './load.ts';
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
  if (report !== undefined) checkOutput('report', report, { 'input table': file });
  const options = await withEncoder(job, host);
  const source = await chooseSource(job, host);
  const load: JournalSearch['load'] = (journal) => {
    const input = namesInput(job) ? inputFrom(job) : impliedInput(journal);
    return loadDataset(input, job, host, { journal, forQuestions: true, claim: 'file', ...encoderPlan(options) });
  };
  const found = await findOwnJournal('count', { load }, job, { report });
  const start = (inputs: RunInputs<Row>): Run<Row, CountResult> =>
    countRun(inputs, { recheck: source.rechecks, ...options });
  const { interview, conduct } = await startFileRun(
    { found, source, mayAudit: true, learnerOptions: options, start },
    host,
  );
  async function save(): Promise<CountResult> {
    const result = interview.result();
    if (report === undefined) return result;
    const { sharesPage } = await import('../report/shares.ts');
    await writeAtomically(report, sharesPage(withSpeltWarnings(result, host.spelling), found.table.name));
    return result;
  }
  const extras = await conduct({ save, savedIn: () => report, product: 'findings' });
  const result = { ...(await save()), ...extras, journal: found.journalPath };
  const ending = [
    extras.isReissued && REPEATED,
    GOING_ON[result.stopReason],
    `The answers are in ${result.journal}.`,
    report && `Saved the chart in ${report}.`,
  ];
  return {
    result,
    prose: [countTable(result), countSentence(result), ending.filter(Boolean).join('\n')].join('\n\n'),
    warnings: result.warnings,
    status: within === undefined || result.stopReason === 'narrow-enough' ? 'done' : 'short',
  };
}
