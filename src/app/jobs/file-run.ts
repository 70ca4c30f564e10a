// The steps that every job with an interview shares.

import type { InterviewOptions } from '../../api/options.ts';
import { type RunInputs, termsOf } from '../../api/start.ts';
import { spell } from '../../base/messages.ts';
import { counted } from '../../base/wording.ts';
import { SuppliedVectors } from '../../data/dataset/supplied-vectors.ts';
import type { Terms } from '../../data/journal/answer-log.ts';
import { type OpenedLog, openLog } from '../../data/journal/answer-policy.ts';
import type { JournalRecord } from '../../data/journal/record.ts';
import { inputOfJournal } from '../../data/journal/schema.ts';
import { type Agreement, agreementOf } from '../../data/team/agreement.ts';
import type { Interview } from '../../interview/interview.ts';
import { QuestionLoop, type Run } from '../../interview/question-loop.ts';
import { writeAtomically } from '../../io/files/atomic-file.ts';
import { openJournal } from '../../io/files/journal-file.ts';
import { RuleSaver } from '../../io/files/rule-saver.ts';
import type { LlmUsage } from '../../io/services/llm.ts';
import type { Certificate, Scope } from '../../rule/certificate.ts';
import { type Input, NO_INPUT, type Row } from '../../rule/rule.ts';
import { type AnyOutcome, FileInterview, type FileSetting } from '../person/file-interview.ts';
import { type Host, noteOnTable } from './host.ts';
import { noteOnNeighbours, ownJournalRemedy, refuseOtherJob } from './job-journal.ts';
import { type Loaded, loadDataset, type Purpose } from './load.ts';
import { progressNotes } from './progress-notes.ts';
import { checkReportFile, type ReportFile, type ReportSubject, reportOn } from './report-file.ts';
import type { TableOptions } from './schemas.ts';
import type { AnswerSource } from './sources/source.ts';

export const REISSUED =
  'This certificate was earned in an earlier run, and is given again from the journal. If the question or the source has changed since, start another journal.';

/** The fields that a run adds to its job's result. */
export interface RunFields {
  readonly journal: string;
  readonly isReissued?: true;
  readonly llm?: LlmUsage;
  readonly agreement?: Agreement;
}

interface Hooks<Outcome> extends Pick<FileSetting, 'savedIn' | 'product' | 'matches' | 'onQuestion'> {
  /** Writes an outcome that a page has reached to the job's files, apart from its report. */
  save?(outcome: Outcome): Promise<unknown>;
  /** What the job tells its report of an outcome. */
  reported?(outcome: Outcome): ReportSubject;
}

export interface FileRun<Outcome> extends Loaded {
  readonly interview: Interview<Row, Outcome>;
  /** Gives what saves the rule to a path. */
  saverTo(path: string): RuleSaver;
  /** Writes the report on an outcome if one was asked for, and gives a line that says so. */
  writeReport(outcome: Outcome): Promise<string>;
  /** Puts the questions to the source. It resolves to the fields that the run adds to its result. */
  conduct(hooks: Hooks<Outcome>): Promise<RunFields>;
}

export interface RunSetup<Outcome> {
  /** The job's options, with its encoder. A user who names a `journal` has chosen to go on with it. */
  readonly options: TableOptions &
    ReportFile &
    Omit<InterviewOptions, 'journal'> & { readonly journal: string | undefined };
  readonly source: AnswerSource;
  readonly journalPath: string;
  /** Set if a journal that knows no row of the table is this job's all the same. */
  readonly mayChangeTable?: boolean;
  /** The scope of the claim that is or may become part of it. */
  readonly claim: Scope | undefined;
  /** The columns to learn from. The default is those of the journal, and else `orInput`. */
  readonly input?: Input;
  readonly orInput?: Input;
  readonly reading?: Purpose;
  /** It replaces the reading of the one table, for a job that has other things to ask about than its rows. */
  load?(journal: readonly JournalRecord[]): Promise<Loaded>;
  /** The other files that the job reads or writes, by their roles. */
  readonly files?: Record<string, string | undefined>;
  /** What else the journal is to record of the run. */
  readonly terms?: Terms;
  start(inputs: RunInputs<Row>, options: InterviewOptions): Run<Row, Outcome>;
}

export async function startFileRun<Outcome extends AnyOutcome>(
  setup: RunSetup<Outcome>,
  host: Host,
): Promise<FileRun<Outcome>> {
  const { source, journalPath, claim, mayChangeTable = false } = setup;
  const [{ journal: named, ...options }, mayAudit] = [setup.options, claim !== undefined];
  checkReportFile(options, journalPath, setup.files);
  const { journal, onRecord } = await openJournal(journalPath);
  const input = setup.input ?? inputOfJournal(journal) ?? setup.orInput ?? NO_INPUT;
  const purpose = { ...setup.reading, journal, claim, shows: source.shows };
  const loaded = await (setup.load?.(journal) ?? loadDataset(input, setup.options, host, purpose));
  const { dataset, table, rowAt } = loaded;
  if (named === undefined) refuseOtherJob(journalPath, dataset, options, mayChangeTable);
  noteOnTable(table, host);

  const sample = claim === 'population' ? options.sample : undefined;
  const terms = {
    ...termsOf(dataset, options),
    table: source.isPerson ? table.name : undefined,
    sample,
    ...setup.terms,
  };
  const open = (who: Terms): OpenedLog => openLog(dataset, { ...terms, ...who }, onRecord);
  const { log, staleNotes } = await source.identify(open, loaded, mayAudit);
  // The start page has no other way to give hints than to name groups.
  const inputs = { dataset, log, rowAt, warnings: staleNotes, impliesHints: host.servePage !== undefined };
  const run = setup.start(inputs, { recheck: source.rechecks, ...options });
  const [interview, { learning }] = [new QuestionLoop(run, host.spelling), run];
  const warnings = [...dataset.warnings, ...(learning?.knowledge().guessWarnings ?? []), ...run.warnings];
  host.warn(learning ? warnings : run.warnings);
  const known = log.spentBy(run.source.name);
  if ((learning || run.readAnswer) && known > 0)
    host.note(`Going on from ${counted(known, 'answer')} in ${journalPath}.`);
  const elsewhere = journal.length === 0 && mayAudit && (await noteOnNeighbours(journalPath, dataset, run.source));
  if (elsewhere) host.note(elsewhere);
  const wanted = learning?.setup.method.learner.vectorsWanted;
  if (dataset.vectors instanceof SuppliedVectors && (!learning || wanted?.(learning.evidence).rows === 'all'))
    host.note(`The model reads every row's vector, so all ${counted(dataset.rowCount, 'row')} are encoded first.`);
  await run.fetchVectors();
  const { target } = interview.progress();
  if (target !== undefined) host.note(target.cost);
  let reportPage: FileSetting['reportPage'];
  async function writeReport(outcome: AnyOutcome): Promise<string> {
    if (options.report === undefined || reportPage === undefined) return '';
    await writeAtomically(options.report, await reportPage(outcome));
    return `\nSaved the report in ${options.report}.`;
  }
  return {
    ...loaded,
    interview,
    saverTo: (path) => new RuleSaver(path, () => run.register.withdrawn(), run.given.keep),
    writeReport,
    async conduct({ save, reported, ...hooks }) {
      const names = { table: table.name, journal: journalPath };
      reportPage =
        reported && ((outcome) => reportOn(run, { ...names, ...reported(outcome as Outcome) }, options, host));
      const [before, wasClosed] = [log.records.length, log.attempts.some(({ closedAt }) => closedAt !== undefined)];
      const setting: FileSetting = {
        dataset: run.register.dataset,
        rowAt,
        phrase: (message) => spell(message, host.spelling),
        mayAudit,
        learning,
        learnerOptions: learning && options,
        warnings,
        log,
        journalPath,
        otherJobRemedy: named === undefined && mayAudit && known > 0 ? ownJournalRemedy(journalPath) : undefined,
        onQuestion: learning && target && progressNotes(interview, host, hooks.product === 'table'),
        reportPage,
        async save(outcome) {
          await save?.(outcome as Outcome);
          await writeReport(outcome);
        },
        ...hooks,
      };
      const extras = await source.answer(new FileInterview(interview, setting), run);
      await interview.finish();
      const isReissued = mayAudit && wasClosed && log.records.length === before;
      const agreement = agreementOf(log.ratingsOf(run.source));
      return { ...extras, journal: journalPath, ...(agreement && { agreement }), ...(isReissued && { isReissued }) };
    },
  };
}

/** Only a certificate can be reissued. */
export function withReissue<Extras extends { readonly isReissued?: true }>(
  extras: Extras,
  certificate: Certificate | undefined,
): Extras {
  return certificate?.verdict === 'met' ? extras : { ...extras, isReissued: undefined };
}
