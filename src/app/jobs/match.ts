import { countsOf, describeMatches, type MatchCounts } from '../../api/describe-matches.ts';
import {
  checkMatchOptions,
  type MatchRun,
  matchBudget,
  matchDatasetOf,
  matchRun,
  matchTargets,
} from '../../api/start-match.ts';
import { InputError, option } from '../../base/messages.ts';
import { type MatchDataset, shownRecord } from '../../data/records/match-dataset.ts';
import { pairAsked } from '../../data/records/records.ts';
import type { MatchResult } from '../../interview/matching/match-result.ts';
import { writeAtomically } from '../../io/files/atomic-file.ts';
import { checkOutput, checkRuleOutput } from '../../io/files/paths.ts';
import { readMatcher } from '../../io/files/rule-file.ts';
import { outputFormatOf } from '../../io/table/output/open-writer.ts';
import type { MatchScope } from '../../rule/certificate.ts';
import { formatMatcher } from '../../rule/matcher/matcher.ts';
import type { Row } from '../../rule/rule.ts';
import { MatchViews } from '../person/match-views.ts';
import { REISSUED, type RunSetup, startFileRun, withReissue } from './file-run.ts';
import { type Host, type Report, statusOf, writeTable } from './host.ts';
import { defaultJournalPath } from './job-journal.ts';
import { clustersOutput, type MatchOutput, pairsOutput } from './match-output.ts';
import { readRecords, tablesOf } from './match-tables.ts';
import { progressNotes } from './progress-notes.ts';
import type { ReportSubject } from './report-file.ts';
import type { SavedResult } from './rule-report.ts';
import type { JobOptions } from './schemas.ts';
import { chooseSource, NO_SOURCE, namedSources } from './sources/choose.ts';
import { candidateForm } from './sources/forms.ts';

export type MatchJobResult = Omit<MatchResult, 'pairs' | 'clusters' | 'matcher' | 'explain'> &
  MatchCounts &
  Pick<SavedResult, 'out' | 'journal' | 'isReissued'> & {
    /** The columns that were compared. */
    readonly on: MatchResult['matcher']['on'];
    readonly matcherPath: string;
  };

export async function run(job: JobOptions<'match'>, host: Host): Promise<Report<MatchJobResult>> {
  outputFormatOf(job.out);
  const isOneTable = tablesOf(job).length === 1;
  const misplaced = (['column', 'overwrite'] as const).find((name) => !isOneTable && job[name] !== undefined);
  if (misplaced) throw new InputError(`${option(misplaced)} is for the clusters of one table. Leave it out.`);
  const output = isOneTable ? clustersOutput(job) : pairsOutput(job);
  return matchInto(output, job, host).finally(() => output.close());
}

function checkedPaths(job: JobOptions<'match'>): { journalPath: string; matcherPath: string } {
  const { out, journal: journalPath = defaultJournalPath(out) } = job;
  const { rule: matcherPath = defaultJournalPath(out).replace(/labels\.jsonl$/, 'matcher.json') } = job;
  const inputs = { 'input table': job.left, 'right table': job.right, 'file of true pairs': job.answersFile };
  checkOutput('out', out, { ...inputs, journal: journalPath, matcher: job.matcher });
  checkOutput('journal', journalPath, { ...inputs, matcher: job.matcher });
  checkRuleOutput(matcherPath, { ...inputs, journal: journalPath, output: out }, 'rule', 'matcher');
  return { journalPath, matcherPath };
}

/** What verify is to be given. One table is written whole with its clusters, so that file stands for it. */
function handedOver(job: JobOptions<'match'>): Omit<ReportSubject, 'job'> {
  const { left, right, out, column, id, sheet, table, query, rightSheet, rightTable, rightQuery } = job;
  if (tablesOf(job).length === 1) return { written: out, reading: { column } };
  // A query may hold cells of the records, so the reader is left to fill it in.
  const queries = { query: query && 'QUERY', rightQuery: rightQuery && 'QUERY' };
  return { written: left, right, pairs: out, reading: { id, sheet, table, rightSheet, rightTable, ...queries } };
}

async function matchInto(output: MatchOutput, job: JobOptions<'match'>, host: Host): Promise<Report<MatchJobResult>> {
  const { out, left: file, journal, ...given } = job;
  const options = { ...given, matcher: job.matcher === undefined ? undefined : await readMatcher(job.matcher) };
  checkMatchOptions(options, tablesOf(job).length);
  const [{ journalPath, matcherPath }, budget] = [checkedPaths(job), matchBudget(options)];
  const hasTarget = matchTargets(options).length > 0;
  let [dataset, started] = [] as unknown as [MatchDataset, MatchRun<Row>];
  const recordAt = (row: number): Row => shownRecord(dataset, row);
  // The lists that a program would be asked again about do not exist until the run has begun.
  const answering = { ...job, budget, recheck: 0 };
  const source =
    budget === 0 && !hasTarget && namedSources(job).length === 0 && !host.client?.source
      ? NO_SOURCE
      : await chooseSource(
          answering,
          host,
          candidateForm(job, () => started.lists, recordAt),
        );
  const looked: MatchScope['looked'] = job.answersFile ? 'everywhere' : source.isPerson ? 'search' : 'lists';
  const setup: RunSetup<MatchResult> = {
    options: { ...given, file, journal },
    source,
    journalPath,
    claim: hasTarget ? 'file' : undefined,
    files: {
      'right table': job.right,
      'file of true pairs': job.answersFile,
      output: out,
      matcher: matcherPath,
      'given matcher': job.matcher,
    },
    mayChangeTable: options.matcher !== undefined,
    async load(records) {
      const read = await readRecords(job, output, host);
      const made = matchDatasetOf(read.records, options, records, source.shows ?? (() => []));
      host.note(made.note);
      dataset = made.dataset;
      const rowAt = (index: number): Row => recordAt(pairAsked(dataset.rowCount, index)?.[0] ?? index);
      return { dataset, table: read.tables[0], onShow: dataset.shown, rowAt };
    },
    start(inputs, { recheck }) {
      started = matchRun(inputs, { ...options, recheck }, { looked, onProgress: host.progress });
      return started;
    },
  };
  const { interview, conduct, writeReport } = await startFileRun(setup, host);

  async function save(result: MatchResult): Promise<void> {
    host.progress('Writing the table…');
    await writeTable(await output.content(result, dataset), out, host);
    await writeAtomically(matcherPath, formatMatcher(result.matcher));
  }
  const onQuestion = hasTarget ? progressNotes(interview, host, true) : undefined;
  const extras = await conduct({
    save,
    reported: ({ certificate }) => ({ job: 'match', certificate, ...handedOver(job) }),
    savedIn: () => out,
    product: 'matches',
    matches: new MatchViews(started.lists, dataset),
    onQuestion,
  });
  const whole = interview.result();
  await save(whole);
  for (const sentence of output.notes?.takeNew() ?? []) host.note(`${out}: ${sentence}`);
  const { pairs, clusters, matcher, explain, ...found } = whole;
  const result = {
    ...countsOf(whole),
    ...found,
    ...withReissue(extras, found.certificate),
    on: matcher.on,
    out,
    matcherPath,
    // A client has its own keys, which need not survive being written as text.
    ...(host.client && { places: pairs?.map(({ left, right }) => [left, right]) }),
  };
  const answers = started.register.log.records.length > 0 ? ` The answers are in ${journalPath}.` : '';
  const wrote = `Wrote ${out}, and a matcher for later records in ${matcherPath}.${answers}${await writeReport(whole)}`;
  return {
    result,
    prose: [...describeMatches(whole), ...(result.isReissued ? [REISSUED] : []), wrote].join('\n\n'),
    warnings: found.warnings,
    status: statusOf(found.certificate),
  };
}
