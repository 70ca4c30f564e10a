import { dirname, join } from 'node:path';
import { describeClassFindings } from '../api/describe-result.ts';
import { encoderPlan } from '../api/inputs.ts';
import { labelRun, type RunInputs } from '../api/start.ts';
import { counted, listed, percent, printable, wholeNumber } from '../common/wording.ts';
import { checkOutput, checkRuleOutput } from '../files/paths.ts';
import type { LabelResult } from '../interview/agendas/labelled-table.ts';
import type { Run } from '../interview/question-loop.ts';
import type { Certificate } from '../rule/certificate.ts';
import { describeCertificate } from '../rule/describe-certificate.ts';
import type { Row } from '../rule/rule.ts';
import { KeptTable } from '../table/kept-table.ts';
import type { Batch, Table } from '../table/table.ts';
import { outputFormatOf } from '../table/write-table.ts';
import { withEncoder } from './encoder.ts';
import { REISSUED, startFileRun, withReissue } from './file-run.ts';
import { type Host, type Report, statusOf, writeTable } from './host.ts';
import { defaultJournalPath, findJournal, type JournalSearch, journalsOf, ruleToKeep } from './journal-choice.ts';
import { loadDataset } from './load.ts';
import { DEFAULT_RULE_PATH, DOUBTS_IN_RESULT, type SavedResult } from './rule-report.ts';
import type { JobOptions } from './schemas.ts';
import { chooseSource } from './sources/choose.ts';
import { inputOrSuggestion } from './suggest-input.ts';

export interface LabelJobResult extends Omit<LabelResult, 'predictions' | 'labelledBy'>, SavedResult {
  readonly certificate: Certificate;
  readonly rulePath: string;
}

/** An estimate is told again when it has moved by this factor, and once at so many answers. */
const RETELL = { factor: 1.5, answers: 100 };

export async function run(job: JobOptions<'label'>, host: Host): Promise<Report<LabelJobResult>> {
  const { file, out, column = 'prediction' } = job;
  const options = await withEncoder(job, host);
  const input = await inputOrSuggestion('label', job);
  const source = await chooseSource(job, host);
  const kept = new KeptTable(outputFormatOf(out), { ...job, column });
  const numbered = (number: number): { rule: string; journal: string } => {
    const rule = join(dirname(out), number > 1 ? `rule-${number}.json` : DEFAULT_RULE_PATH);
    return { rule, journal: defaultJournalPath(rule) };
  };
  const check: JournalSearch['check'] = (paths) => {
    checkOutput('out', out, { 'input table': file, ...paths });
    checkRuleOutput(paths.rule, { 'input table': file, journal: paths.journal }, 'rule');
    checkOutput('journal', paths.journal, { 'input table': file });
  };
  const load: JournalSearch['load'] = (journal) => {
    const watch = (table: Table): ((batch: Batch) => void) => kept.watch(table);
    return loadDataset(input, job, host, {
      journal,
      forQuestions: true,
      claim: 'file',
      watch,
      ...encoderPlan(options),
    });
  };
  const pathsAt = job.rule === undefined ? numbered : journalsOf(job.rule);
  // Two columns of one file are two outputs.
  const output = column === 'prediction' ? out : `${out}#${column}`;
  const found = await findJournal({ pathsAt, startsAfresh: true, output, isPerson: source.isPerson, check, load }, job);
  const { rulePath, journalPath } = found;
  const keep = await ruleToKeep(found);
  const start = (inputs: RunInputs<Row>): Run<Row, LabelResult> =>
    labelRun(inputs, { recheck: source.rechecks, ...options, keep });
  const { interview, saver, conduct } = await startFileRun(
    { found, source, mayAudit: true, learnerOptions: options, saveTo: rulePath, start },
    host,
  );

  let told = { asked: 0, total: 0 };
  function onQuestion(): void {
    const [asked, { target }] = [interview.history().length, interview.progress()];
    if (target?.likelyMore === undefined) return;
    const total = asked + target.likelyMore;
    const hasMoved = Math.max(total / told.total, told.total / total) >= RETELL.factor;
    if (!hasMoved && !(told.asked < RETELL.answers && asked >= RETELL.answers)) return;
    told = { asked, total };
    host.note(`After ${counted(asked, 'answer')}: ${target.cost}`);
  }
  async function save(): Promise<LabelResult> {
    const result = interview.result();
    await writeTable(kept.text(result), out, host);
    await saver.save(result.rule);
    return result;
  }
  const extras = await conduct({ save, onQuestion });
  host.progress('Writing the table…', true);
  const { predictions, labelledBy, ...labelled } = await save();
  const warnings = [...new Set([...labelled.warnings, ...saver.warnings])];
  const doubts = labelled.doubts.slice(0, DOUBTS_IN_RESULT);
  const result = {
    ...labelled,
    ...withReissue(extras, labelled.certificate),
    doubts,
    warnings,
    out,
    rulePath,
    journal: journalPath,
  };
  return { result, prose: describeLabelling(result, predictions), warnings, status: statusOf(result.certificate) };
}

function describeLabelling(result: LabelJobResult, predictions: LabelResult['predictions']): string {
  const { certificate, stopReason, likelyMore, byClass, isReissued, out, journal, rulePath } = result;
  const { rows, answered = 0, draws } = certificate;
  const counts = new Map<string | undefined, number>();
  for (const name of predictions) counts.set(name, (counts.get(name) ?? 0) + 1);
  const classes = [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([name, count]) => `${name ?? '(blank)'} ${wholeNumber(count)}`);
  const ahead = likelyMore === undefined ? '' : `, for about ${counted(likelyMore, 'more answer')}`;
  const goOn: Record<string, string> = {
    budget: `The budget is spent. Raise it to go on${ahead}.`,
    stopped: `Run the same command to go on${ahead}.`,
  };
  return [
    printable(
      `Labelled ${counted(rows, 'row')}: ${listed(classes, 8)}. The source answered ${wholeNumber(answered)} (${percent(answered / rows)}).`,
    ),
    describeCertificate(certificate),
    isReissued && REISSUED,
    byClass &&
      draws > 0 &&
      describeClassFindings(byClass, 'The predictions by class, on the rows that were drawn to test them.'),
    goOn[stopReason],
    `Wrote ${out}. The answers are in ${journal}, and a rule for later rows in ${rulePath}. The certificate is about the table, and not that rule.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
