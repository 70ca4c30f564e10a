import { InputError, jobCall, option } from '../../base/messages.ts';
import { classWithCount, counted, listed, quoted, rowsAndShare } from '../../base/wording.ts';
import { describeRespellings } from '../../data/drift/respellings.ts';
import { describeShift } from '../../data/drift/shift.ts';
import { ShiftWatch } from '../../data/drift/shift-watch.ts';
import { checkOutput } from '../../io/files/paths.ts';
import { readRule } from '../../io/files/rule-file.ts';
import { columnsRead } from '../../io/table/batch-vectors.ts';
import { withJoinedColumns } from '../../io/table/joined-columns.ts';
import { openTable } from '../../io/table/open-table.ts';
import { withoutFormula } from '../../io/table/output/delimited.ts';
import { outputFormatOf, usedInWriting } from '../../io/table/output/open-writer.ts';
import { predictedColumns, predictedTable, type Tally } from '../../io/table/predicted-batches.ts';
import type { Batch } from '../../io/table/table.ts';
import { abstainsByDefault, classesOf, inputOf, kindOf, metCertificate, schemeOf } from '../../rule/kinds.ts';
import { countsByClass } from '../../rule/label-scheme.ts';
import { columnRoles, type Rule } from '../../rule/rule.ts';
import { encoderFor } from './encoder.ts';
import { type Host, noteOnTable, type Report, writeTable } from './host.ts';
import { knownAnswers } from './known-answers.ts';
import type { JobOptions } from './schemas.ts';

export interface ApplyResult extends Pick<Tally, 'rows' | 'uncovered' | 'inBand'> {
  readonly classes: readonly { readonly name: string; readonly rows: number }[];
  readonly out: string | undefined;
  /** The columns that the table gained. */
  readonly columns: readonly string[];
}

export async function run(job: JobOptions<'apply'>, host: Host): Promise<Report<ApplyResult>> {
  const { file, out, journal, column = 'prediction' } = job;
  if (out !== undefined) checkOutput('out', out, { 'input table': file, rule: job.rule });
  const format = outputFormatOf(out);
  const rule = await readRule(job.rule);
  const abstain = job.abstain ?? abstainsByDefault(rule);
  if (job.probability && kindOf(rule).noun !== 'model')
    throw new InputError(
      `A rule's points are no chances. For ${option('probability')}, learn it with ${option('form', 'model')}; or use ${option('margin')}.`,
    );
  const { embed } = await encoderFor(rule, job, host);
  const known = journal === undefined ? undefined : await knownAnswers(rule, journal, job, host);
  const table =
    known?.kept.open() ??
    withJoinedColumns(
      await openTable(file, columnsRead(rule), job, usedInWriting(out)),
      columnRoles(inputOf(rule)).text,
    );
  const tally: Tally = {
    rows: 0,
    uncovered: 0,
    inBand: 0,
    classes: new Map(),
    watch: rule.tableProfile && new ShiftWatch(rule),
  };
  async function* withProgress(): AsyncGenerator<Batch> {
    for await (const batch of table.batches) {
      yield batch;
      host.progress(`Predicting: ${counted(tally.rows, 'row')}`);
    }
  }
  const options = { ...job, abstain, embed, column, ...known };
  try {
    await writeTable(await predictedTable(rule, { ...table, batches: withProgress() }, options, tally), out, host);
  } finally {
    known?.kept.close();
  }
  noteOnTable(table, host);
  const { rows, uncovered, inBand } = tally;
  const watch = rows > 0 ? tally.watch : undefined;
  if (watch) host.progress('Comparing the table with the one that was learned on…', true);
  // Blanks and the source's answers are no predictions of the rule's.
  const { shifts: [shift] = [], respellings = [] } = watch?.result([], abstain || known ? undefined : tally) ?? {};
  const classes = Array.from(countsByClass(schemeOf(rule), tally.classes), ([name, count]) => ({
    name,
    rows: count,
  })).sort((a, b) => b.rows - a.rows);
  const counts = listed(
    classes.map((one) => classWithCount(one.name, one.rows)),
    8,
  );
  host.note(`${counted(rows, 'row')}${counts && `: ${counts}`}.${uncoveredNote(rule, tally, abstain)}`);
  if (inBand > 0) host.note(`Left blank as close calls: ${rowsAndShare(inBand, rows)}.`);
  if (known) host.note(`The journal has the source's answer for ${counted(known.answers.size, 'row')}.`);

  const guarded =
    format === 'jsonl' || format === 'parquet' ? [] : classesOf(rule).filter((name) => withoutFormula(name) !== name);
  const warnings = [
    guarded.length > 0 &&
      `A spreadsheet would run ${listed(guarded.map(quoted))} as a formula, so it is written after an apostrophe. JSON Lines keeps it as it is.`,
    respellings.length > 0 && describeRespellings(respellings),
    shift &&
      `This table has moved from the one that the rule was learned on (${describeShift(shift)}). To see more: ${jobCall('check', { ...job })}`,
    ...bandWarnings(rule, { ...job, abstain }, rows),
  ];
  return {
    result: { rows, uncovered, inBand, classes, out, columns: predictedColumns(options).map(({ name }) => name) },
    warnings: warnings.filter((warning) => typeof warning === 'string'),
  };
}

function uncoveredNote(rule: Rule, { rows, uncovered, classes }: Tally, abstain: boolean | undefined): string {
  const { noun, verb } = kindOf(rule).evidence;
  if (uncovered === 0) return kindOf(rule).noun === 'model' ? '' : ` Every row ${verb} a ${noun}.`;
  const isEveryRowLabelled = [...classes.values()].reduce((total, count) => total + count, 0) === rows;
  const given =
    isEveryRowLabelled && !abstain
      ? `${kindOf(rule).scheme ? 'only the tags that need none' : 'the fallback class'}; ${option('abstain')} leaves them blank`
      : 'no prediction';
  return ` ${rowsAndShare(uncovered, rows)} ${verb} no ${noun} and got ${given}.`;
}

function bandWarnings(
  rule: Rule,
  { abstain, out, journal, ...job }: JobOptions<'apply'>,
  rows: number,
): (string | false)[] {
  const certificate = metCertificate(rule);
  const isForOtherRows = certificate?.taught !== undefined && certificate.rows !== rows;
  const audit = jobCall('audit', {
    ...job,
    accuracy: certificate?.claims[0].target,
    population: true,
    abstain: true,
  });
  return [
    !abstain &&
      (rule.abstainBelow ?? 0) > 0 &&
      `The rule has a band of close calls, which were labelled too${certificate ? ', though its certificate leaves them out' : ''}. With ${option('abstain')}, ${kindOf(rule).describeBand(rule)} gets no prediction.`,
    isForOtherRows &&
      `The certificate is for the table that the rule was learned on, and the rule may do worse on this one. To find out: ${audit}`,
  ];
}
