import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { describeShares } from '../../api/describe-measures.ts';
import { encoderPlan, namesInput } from '../../api/inputs.ts';
import { labelRun } from '../../api/start.ts';
import {
  classWithCount,
  counted,
  listed,
  percent,
  printable,
  quoted,
  rowsAndShare,
  wholeNumber,
} from '../../base/wording.ts';
import type { Share } from '../../certify/claims/shares.ts';
import { isScreening } from '../../certify/claims/table.ts';
import { lastSaid } from '../../data/journal/answer-policy.ts';
import type { JournalRecord } from '../../data/journal/record.ts';
import { howToGoOn } from '../../interview/courses/audit-progress.ts';
import type { LabelResult } from '../../interview/courses/labelled-table.ts';
import { openJournal } from '../../io/files/journal-file.ts';
import { checkOutput, checkRuleOutput } from '../../io/files/paths.ts';
import { ruleAt } from '../../io/files/rule-saver.ts';
import { outputFormatOf, usedInWriting } from '../../io/table/output/open-writer.ts';
import type { Certificate } from '../../rule/certificate.ts';
import { describeCertificate } from '../../rule/describe-certificate.ts';
import { schemeFor } from '../../rule/label-scheme.ts';
import { writeDoubts } from './doubts-file.ts';
import { withEncoder } from './encoder.ts';
import { REISSUED, type RunSetup, startFileRun, withReissue } from './file-run.ts';
import { type Host, noteOnTable, type Report, statusOf, writeTable } from './host.ts';
import { defaultJournalPath } from './job-journal.ts';
import { LabelledOutput } from './labelled-output.ts';
import { checkRuleFiles, DEFAULT_RULE_PATH, DOUBTS_IN_RESULT, type SavedResult } from './rule-report.ts';
import type { JobOptions } from './schemas.ts';
import { chooseSource } from './sources/choose.ts';
import { inputOrSuggestion } from './suggest-input.ts';

export interface LabelJobResult
  extends Omit<LabelResult, 'predictions' | 'labelledBy' | 'probabilities' | 'suggestions'>,
    Pick<SavedResult, 'out' | 'journal' | 'isReissued'> {
  readonly certificate: Certificate;
  readonly rulePath: string;
  /** The columns that the table gained. */
  readonly columns: readonly string[];
}

export async function run(job: JobOptions<'label'>, host: Host): Promise<Report<LabelJobResult>> {
  outputFormatOf(job.out);
  const labelledOutput = new LabelledOutput({ ...job, column: job.column ?? 'prediction' });
  return labelInto(labelledOutput, job, host).finally(() => labelledOutput.close());
}

/**
 * The journal is named after the table. The rule is rule.json beside it, unless another job's is there. Two columns of one
 * file are two jobs.
 */
async function pathsOf({
  out,
  column,
  rule,
  journal,
}: JobOptions<'label'>): Promise<{ rule: string; journal: string }> {
  const tag = (column ?? 'prediction') === 'prediction' ? '' : `.${encodeURIComponent(column as string)}`;
  const [own, usual] = [defaultJournalPath(out, tag), rule ?? join(dirname(out), DEFAULT_RULE_PATH)];
  const recordsOf = async (path: string): Promise<readonly JournalRecord[]> => (await openJournal(path)).journal;
  // Journals of earlier formats were named after the rule, and say which table they were for.
  const older = defaultJournalPath(usual);
  const output = relative(dirname(older), out) + (tag && `#${column}`);
  const isOlder = !journal && !existsSync(own) && lastSaid(await recordsOf(older), 'output') === output;
  const path = journal ?? (isOlder ? older : own);
  const isTaken = !rule && path !== older && existsSync(usual);
  const name =
    lastSaid(await recordsOf(path), 'rule') ??
    (isTaken ? basename(own).replace(/labels\.jsonl$/, 'rule.json') : DEFAULT_RULE_PATH);
  return { rule: rule ?? join(dirname(out), basename(name)), journal: path };
}

async function labelInto(
  labelledOutput: LabelledOutput,
  job: JobOptions<'label'>,
  host: Host,
): Promise<Report<LabelJobResult>> {
  const { file, out, doubts: doubtsPath } = job;
  const options = await withEncoder(job, host);
  const input = job.guess && !namesInput(job) ? undefined : await inputOrSuggestion('label', job);
  const source = await chooseSource(job, host);
  if (job.journal !== undefined) checkOutput('journal', job.journal, { 'input table': file });
  const paths = await pathsOf(job);
  const { rule: rulePath, journal: journalPath } = paths;
  checkOutput('out', out, { 'input table': file, ...paths });
  checkRuleOutput(rulePath, { 'input table': file, journal: journalPath }, 'rule');
  checkRuleFiles(file, paths, doubtsPath);
  if (doubtsPath !== undefined) checkOutput('doubts', doubtsPath, { 'labelled table': out });
  // While questions are asked, the line of progress is theirs.
  let isFinishing = false;
  function onStage(stage: string): void {
    if (isFinishing) host.progress(`Labelling the other rows: ${stage}…`, true);
  }
  const setup: RunSetup<LabelResult> = {
    options: { ...options, journal: job.journal, keep: await ruleAt(rulePath) },
    source,
    journalPath,
    claim: 'file',
    input,
    reading: { watch: (table) => labelledOutput.watch(table), isUsed: usedInWriting(out), ...encoderPlan(options) },
    terms: job.rule === undefined ? { rule: basename(rulePath) } : {},
    files: { 'labelled table': out, rule: rulePath, doubts: doubtsPath },
    start: (inputs, all) => labelRun(inputs, { ...all, onStage }),
  };
  const { table, interview, saverTo, conduct, writeReport } = await startFileRun(setup, host);

  const saver = saverTo(rulePath);
  async function save(result: LabelResult): Promise<void> {
    await writeTable(labelledOutput.content(result), out, host);
    if (result.rule) await saver.save(result.rule);
  }
  const extras = await conduct({
    save,
    savedIn: () => out,
    product: 'table',
    reported: ({ certificate }) => ({ job: 'label', certificate, written: out }),
  });
  isFinishing = true;
  host.progress('Labelling the other rows…', true);
  const whole = interview.result();
  host.progress('Writing the table…', true);
  await save(whole);
  const { predictions, labelledBy, probabilities, suggestions, ...labelled } = whole;
  noteOnTable(table, host);
  if (doubtsPath !== undefined && labelled.rule) await writeDoubts(doubtsPath, labelled.rule, labelled.doubts, host);
  const warnings = [...new Set([...labelled.warnings, ...saver.warnings])];
  const doubts = labelled.doubts.slice(0, DOUBTS_IN_RESULT);
  const result = {
    ...labelled,
    ...withReissue(extras, labelled.certificate),
    doubts,
    warnings,
    out,
    rulePath,
    columns: labelledOutput.columns,
  };
  return {
    result,
    prose:
      describeLabelling(
        result,
        predictions,
        doubtsPath && `Wrote ${counted(labelled.doubts.length, 'doubted label')} to ${doubtsPath}.`,
      ) + (await writeReport(whole)),
    warnings,
    status: statusOf(result.certificate),
  };
}

function describeUnread(
  shares: readonly Share[],
  positive: string | undefined,
  counts: ReadonlyMap<string | undefined, number>,
  rows: number,
): string | undefined {
  const share = shares.find((one) => one.class === positive);
  if (share === undefined) return undefined;
  const left = (count: number): string => wholeNumber(Math.max(0, count - (counts.get(positive) ?? 0)));
  const range = `${left(Math.floor(share.lower * rows))} to ${left(Math.ceil(share.upper * rows))}`;
  return `The unread rows hold about ${left(Math.round(share.estimate * rows))} more of ${quoted(share.class)} (${range}). To read on, sort them by the column "probability", lowest first.`;
}

function describeLabelling(
  result: LabelJobResult,
  predictions: LabelResult['predictions'],
  aboutDoubts: string | undefined,
): string {
  const { certificate, changedGuesses, shares, isReissued, out, journal, rulePath } = result;
  const { rows, answered = 0, claims } = certificate;
  const counts = new Map<string | undefined, number>();
  const { partsOf } = schemeFor(claims[0].tags);
  for (const label of predictions)
    for (const name of label === undefined ? [label] : partsOf(label)) counts.set(name, (counts.get(name) ?? 0) + 1);
  const classes = [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([name, count]) => classWithCount(name ?? '(blank)', count));
  const isShared = certificate.askOnce && result.labelsUsed < answered;
  const answers = `${wholeNumber(answered)} (${percent(answered / rows)})${isShared ? ` with ${counted(result.labelsUsed, 'answer')}, since equal rows share one` : ''}`;
  return [
    describeCertificate(certificate),
    printable(
      `Labelled ${counted(rows, 'row')}: ${listed(classes, 8) || 'none has a tag'}. The source answered ${answers}.`,
    ),
    isReissued && REISSUED,
    changedGuesses !== undefined && `The table differs from the guesses in ${rowsAndShare(changedGuesses, rows)}.`,
    shares && describeShares(shares, rows),
    shares && isScreening(claims) && describeUnread(shares, claims[0].class, counts, rows),
    howToGoOn(result),
    result.rule
      ? `Wrote ${out}. The answers are in ${journal}, and a rule for later rows in ${rulePath}.${certificate.verdict === 'met' ? ' The certificate is about the table, and not that rule.' : ''}`
      : `Wrote ${out}. The answers are in ${journal}.`,
    aboutDoubts,
  ]
    .filter(Boolean)
    .join('\n\n');
}
