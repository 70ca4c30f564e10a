import { once } from 'node:events';
import { rowsAndShare } from '../rule/describe.ts';
import { InputError } from '../rule/input-error.ts';
import type { Rule } from '../rule/rule.ts';
import { counted, listed, wholeNumber } from '../rule/wording.ts';
import { writeAtomically } from '../table/atomic-file.ts';
import { type ApplyOptions, predictedText, type Tally } from '../table/predicted-text.ts';
import { readRule } from '../table/rule-file.ts';
import { openTable } from '../table/table.ts';
import { clearProgress, printJson, showProgress, tell } from './output.ts';
import { checkOutput } from './paths.ts';

interface ApplyFlags extends ApplyOptions {
  readonly json?: boolean;
}

export async function apply(rulePath: string, file: string, flags: ApplyFlags): Promise<void> {
  if (flags.json && flags.out === undefined)
    throw new InputError('--json prints the counts, so the rows need --out FILE.');
  if (flags.out !== undefined) checkOutput('--out', flags.out, { 'input table': file, rule: rulePath });
  const rule = await readRule(rulePath);
  const table = await openTable(file);
  const tally: Tally = { rows: 0, uncovered: 0, classes: new Map() };

  async function* withProgress(): AsyncGenerator<string> {
    for await (const text of predictedText(rule, table, flags, tally)) {
      if (flags.out !== undefined || !process.stdout.isTTY) showProgress(`Predicting: ${counted(tally.rows, 'row')}`);
      yield text;
    }
    clearProgress();
  }
  if (flags.out !== undefined) await writeAtomically(flags.out, withProgress());
  else for await (const text of withProgress()) if (!process.stdout.write(text)) await once(process.stdout, 'drain');

  const classes = Array.from(tally.classes, ([name, rows]) => ({ name, rows })).sort((a, b) => b.rows - a.rows);
  if (flags.json) return printJson({ rows: tally.rows, uncovered: tally.uncovered, classes, out: flags.out });
  const counts = listed(
    classes.map(({ name, rows }) => `${name} ${wholeNumber(rows)}`),
    8,
  );
  tell(`${counted(tally.rows, 'row')}${counts && `: ${counts}`}.${uncoveredNote(rule, tally, flags)}`);
}

function uncoveredNote(rule: Rule, { rows, uncovered }: Tally, { abstain }: ApplyFlags): string {
  const share = rowsAndShare(uncovered, rows);
  if (rule.kind === 'cutoff') return uncovered === 0 ? '' : ` ${share} had no score and got no prediction.`;
  if (uncovered === 0) return ' Every row matched a token.';
  return ` ${share} matched no token and got ${abstain ? 'no prediction' : 'the fallback class; --abstain leaves them blank'}.`;
}
