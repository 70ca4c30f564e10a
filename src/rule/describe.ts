import { certificateNote } from './describe-certificate.ts';
import type { DescribeOptions } from './kind.ts';
import { kindOf } from './kinds.ts';
import type { Rule } from './rule.ts';
import { parseRule } from './rule-json.ts';

/** The rule in prose, for a person to judge. */
export function describeRule(written: Rule, options: DescribeOptions = {}): string {
  return describeParsed(parseRule(written), options);
}

/** For a rule that has been checked already, which takes long for a large model. */
export function describeParsed(rule: Rule, options: DescribeOptions): string {
  const kind = kindOf(rule);
  const lines = kind.describe(rule, options);
  if (rule.abstainBelow) lines.push('', `When abstaining, ${kind.describeBand(rule)} gets no prediction.`);
  const note = certificateNote(rule);
  return (note === undefined ? lines : [...lines, '', note]).join('\n');
}
