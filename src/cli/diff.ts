import { readRule } from '../files/rule-file.ts';
import { describeDiff } from '../rule/describe-diff.ts';
import { diffRules, RowComparison } from '../rule/diff.ts';
import type { LoadFlags } from './load.ts';
import { print, printJson } from './output.ts';
import { streamInputs } from './stream-inputs.ts';

export async function diff(
  oldPath: string,
  newPath: string,
  file: string | undefined,
  flags: LoadFlags & { json?: boolean; abstain?: boolean },
): Promise<void> {
  const rules = [await readRule(oldPath), await readRule(newPath)] as const;
  const comparison = new RowComparison(...rules, flags.abstain);
  if (file !== undefined) await streamInputs(file, rules, flags, (cells) => comparison.add(cells));
  const result = file === undefined ? diffRules(...rules) : comparison.result();
  if (flags.json) printJson(result);
  else print(describeDiff(result));
}
