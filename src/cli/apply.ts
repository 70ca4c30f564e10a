import { InputError } from '../common/input-error.ts';
import { counted, listed, quoted, rowsAndShare, wholeNumber } from '../common/wording.ts';
import { describeShift } from '../drift/shift.ts';
import { ShiftWatch } from '../drift/shift-watch.ts';
import { readRule } from '../files/rule-file.ts';
import { classesOf, inputOf } from '../rule/kinds.ts';
import { inputColumns, type Rule } from '../rule/rule.ts';
import { openTable } from '../table/open-table.ts';
import { type ApplyOptions, predictedText, type Tally } from '../table/predicted-text.ts';
import type { ReadOptions } from '../table/table.ts';
import { outputFormatOf, withoutFormula } from '../table/write-table.ts';
import { knownAnswers } from './known-answers.ts';
import { clearProgress, printJson, showProgress, tell, warn } from './output.ts';
import { checkOutput } from './paths.ts';
import { writeTable } from './table-output.ts';

interface ApplyFlags extends ApplyOptions, ReadOptions {
  readonly out?: string;
  readonly journal?: string;
  readonly json?: boolean;
}

export async function apply(rulePath: string, file: string, flags: ApplyFlags): Promise<void> {
  if (flags.json && flags.out === undefined)
    throw new InputError('--json prints the counts, so the rows need --out FILE.');
  if (flags.out !== undefined) checkOutput('--out', flags.out, { 'input table': file, rule: rulePath });
  const format = outputFormatOf(flags.out);
  const rule = await readRule(rulePath);
  const answers = flags.journal === undefined ? undefined : await knownAnswers(rule, file, flags.journal, flags);
  const table = await openTable(file, inputColumns(inputOf(rule)), flags);
  const tally: Tally = {
    rows: 0,
    uncovered: 0,
    inBand: 0,
    classes: new Map(),
    watch: rule.tableProfile && new ShiftWatch(rule),
  };

  async function* withProgress(): AsyncGenerator<string> {
    for await (const text of predictedText(rule, table, format, { ...flags, answers }, tally)) {
      if (flags.out !== undefined || !process.stdout.isTTY) showProgress(`Predicting: ${counted(tally.rows, 'row')}`);
      yield text;
    }
    clearProgress();
  }
  await writeTable(withProgress(), flags.out);
  for (const sentence of table.notes.sentences) tell(`${table.name}: ${sentence}`);
  const guarded = format === 'jsonl' ? [] : classesOf(rule).filter((name) => withoutFormula(name) !== name);
  if (guarded.length > 0)
    warn([
      `A spreadsheet would run ${listed(guarded.map(quoted))} as a formula, so it is written after an apostrophe. JSON Lines keeps it as it is.`,
    ]);

  const [shift] = tally.rows > 0 ? (tally.watch?.result().shifts ?? []) : [];
  if (shift)
    warn([
      `This table has moved from the one that the rule was learned on (${describeShift(shift)}). fewlabel check says more.`,
    ]);
  const classes = Array.from(tally.classes, ([name, rows]) => ({ name, rows })).sort((a, b) => b.rows - a.rows);
  if (flags.json)
    return printJson({ rows: tally.rows, uncovered: tally.uncovered, inBand: tally.inBand, classes, out: flags.out });
  const counts = listed(
    classes.map(({ name, rows }) => `${name} ${wholeNumber(rows)}`),
    8,
  );
  tell(`${counted(tally.rows, 'row')}${counts && `: ${counts}`}.${uncoveredNote(rule, tally, flags)}`);
  if (tally.inBand > 0) tell(`Left blank as close calls: ${rowsAndShare(tally.inBand, tally.rows)}.`);
  if (answers) tell(`The journal has the source's answer for ${counted(answers.size, 'row')}.`);
}

function uncoveredNote(rule: Rule, { rows, uncovered }: Tally, { abstain }: ApplyFlags): string {
  const share = rowsAndShare(uncovered, rows);
  if (rule.kind === 'cutoff') return uncovered === 0 ? '' : ` ${share} had no score and got no prediction.`;
  if (uncovered === 0) return ' Every row matched a token.';
  return ` ${share} matched no token and got ${abstain ? 'no prediction' : 'the fallback class; --abstain leaves them blank'}.`;
}
