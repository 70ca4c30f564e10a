// The steps that every job with an interview shares.

import type { EncoderOptions, LearnOptions } from '../../api/options.ts';
import type { RunInputs } from '../../api/start.ts';
import { sum } from '../../base/math/dense.ts';
import { spell } from '../../base/messages.ts';
import { counted } from '../../base/wording.ts';
import { SuppliedVectors } from '../../data/dataset/supplied-vectors.ts';
import type { Interview } from '../../interview/interview.ts';
import { QuestionLoop, type Run } from '../../interview/question-loop.ts';
import { RuleSaver } from '../../io/files/rule-saver.ts';
import type { LlmUsage } from '../../io/services/llm.ts';
import type { Certificate } from '../../rule/certificate.ts';
import type { Row } from '../../rule/rule.ts';
import { type AnyOutcome, FileInterview, type FileSetting } from '../person/file-interview.ts';
import { type Host, noteOnTable } from './host.ts';
import type { FoundJournal } from './journal-choice.ts';
import type { AnswerSource } from './sources/source.ts';

export const REISSUED =
  'This certificate was earned in an earlier run, and is given again from the journal. If the question or the source has changed since, start another journal.';

export interface FileRun<Outcome> {
  readonly interview: Interview<Row, Outcome>;
  /** Gives what saves the rule to a path. */
  saverTo(path: string): RuleSaver;
  /** Puts the questions to the source. It resolves to any fields that the run adds to its result. */
  conduct(
    hooks: Pick<FileSetting, 'save' | 'savedIn' | 'onQuestion' | 'product'>,
  ): Promise<{ readonly isReissued?: true; readonly llm?: LlmUsage }>;
}

export interface RunSetup<Outcome> {
  readonly found: FoundJournal;
  readonly source: AnswerSource;
  /** Whether an audit is or may become part of it. */
  readonly mayAudit: boolean;
  /** How the rule is learned. It is undefined in an audit of a given rule. */
  readonly learnerOptions?: LearnOptions & EncoderOptions;
  start(inputs: RunInputs<Row>): Run<Row, Outcome>;
}

export async function startFileRun<Outcome extends AnyOutcome>(
  setup: RunSetup<Outcome>,
  host: Host,
): Promise<FileRun<Outcome>> {
  const { found, source, mayAudit, learnerOptions } = setup;
  const { dataset, log, rowAt, shownColumns } = found;
  noteOnTable(found.table, host);
  const identity = await source.identify(found, mayAudit);
  const run = setup.start({ dataset, log, rowAt, warnings: [], ...identity });
  const interview = new QuestionLoop(run, host.spelling);
  const { learning } = run;
  const warnings = [...dataset.warnings, ...(learning?.knowledge().guessWarnings ?? []), ...run.warnings];
  host.warn(learning ? warnings : run.warnings);
  if (learning && log.entries.length > 0)
    host.note(
      `Going on from ${counted(sum(log.sourceNames.map((name) => log.spentBy(name))), 'answer')} in ${found.journalPath}.`,
    );
  const wanted = learning ? learning.setup.method.learner.vectorsWanted : undefined;
  const isAllEncoded =
    dataset.vectors instanceof SuppliedVectors && (!learning || wanted?.(learning.evidence).rows === 'all');
  if (isAllEncoded)
    host.note(`The model reads every row's vector, so all ${counted(dataset.rowCount, 'row')} are encoded first.`);
  await run.fetchVectors();
  const { target } = interview.progress();
  if (target !== undefined) host.note(target.cost);
  const phrase = (message: string): string => spell(message, host.spelling);
  return {
    interview,
    saverTo: (path) => new RuleSaver(path, () => run.register.withdrawn(), run.given.keep),
    async conduct(hooks) {
      const [before, wasClosed] = [log.records.length, log.attempts.some(({ closedAt }) => closedAt !== undefined)];
      const setting = {
        dataset,
        shownColumns,
        rowAt,
        phrase,
        mayAudit,
        learning,
        learnerOptions,
        warnings,
        log,
        source: run.source,
        journalPath: found.journalPath,
        ...hooks,
      };
      const extras = await source.answer(new FileInterview(interview, setting), run);
      await interview.finish();
      return { ...extras, ...(mayAudit && wasClosed && log.records.length === before && { isReissued: true }) };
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
