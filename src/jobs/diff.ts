import { readRule } from '../files/rule-file.ts';
import { describeDiff } from '../rule/describe-diff.ts';
import { diffRules, RowComparison, type RuleDiff } from '../rule/diff.ts';
import { encoderFor } from './encoder.ts';
import type { Host, Report } from './host.ts';
import type { JobOptions } from './schemas.ts';
import { streamInputs } from './stream-inputs.ts';

export async function run({ file, ...job }: JobOptions<'diff'>, host: Host): Promise<Report<RuleDiff>> {
  const rules = [await readRule(job.old), await readRule(job.new)] as const;
  const comparison = new RowComparison(...rules, job.abstain);
  if (file !== undefined) {
    const encoders = [await encoderFor(rules[0], job, host), await encoderFor(rules[1], job, host)];
    await streamInputs(rules, { ...job, file }, host, (cells, vectors) => comparison.add(cells, vectors), encoders);
  }
  const result = file === undefined ? diffRules(...rules) : comparison.result();
  return { result, prose: describeDiff(result) };
}
