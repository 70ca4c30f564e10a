import { IntList } from '../../base/math/int-list.ts';
import { printable, quoted, rowsAndShare } from '../../base/wording.ts';
import type { DescribeOptions, RuleKind, Scorer } from '../kind.ts';
import type { CutoffRule } from '../rule.ts';
import { bandEdges } from './band.ts';

export const CUTOFF_KIND: RuleKind<CutoffRule> = {
  noun: 'rule',
  input: ({ column }) => ({ score: column }),
  classes: ({ above, below }) => [...new Set([above, below])],
  decisiveValues: ({ column, cutoff, above, below }) => [column, cutoff, above, below],
  check() {},
  scorer,
  withClassNames: (rule, nameOf) => ({ ...rule, above: nameOf(rule.above), below: nameOf(rule.below) }),
  withoutClass: (rule, name) => (rule.above === name ? { ...rule, above: rule.below } : { ...rule, below: rule.above }),
  withOperatingPoint: (rule, _, cutoff) => ({ ...rule, cutoff }),
  describe,
  summarise: (rule, coverage) => describe(rule, { coverage }).slice(rule.above === rule.below ? 0 : 2, 4),
  describeBand: (rule) => `a score between ${bandEdges(rule).join(' and ')}`,
  evidence: { noun: 'score', verb: 'had' },
  settings: ({ column, cutoff, above, below }) => [
    ['score', column],
    ['cut-off', cutoff],
    ['class above', above],
    ['class below', below],
  ],
};

function scorer(rule: CutoffRule): Scorer {
  const { column, cutoff } = rule;
  const isConstant = rule.above === rule.below;
  const [low, high] = bandEdges(rule);
  let score = Number.NaN;
  return {
    score(_, numbers) {
      score = numbers[0];
      return Number.isNaN(score) ? undefined : Number(score < cutoff && !isConstant);
    },
    isCovered: () => !Number.isNaN(score),
    isInBand: () => score > low && score < high,
    margin: () => (Number.isNaN(score) ? undefined : Math.abs(score - cutoff)),
    matched: new IntList(),
    reasons: () => [],
    explanation: () => (isConstant ? 'constant rule' : `${column} ${score < cutoff ? '<' : '>='} ${cutoff}`),
  };
}

function describe(rule: CutoffRule, { coverage }: DescribeOptions): string[] {
  const [column, above, below] = [rule.column, rule.above, rule.below].map(printable);
  if (rule.above === rule.below) return [`Every row with a score in ${quoted(rule.column)} is ${above}.`];
  const side = (comparison: string, name: string, index: number): string => {
    const share = coverage ? rowsAndShare(coverage.classes[index].rows, coverage.rows) : '';
    const padded = name.padEnd(Math.max(above.length, below.length));
    return `  ${column} ${comparison} ${rule.cutoff}  →  ${padded}   ${share}`.trimEnd();
  };
  const lines = [`A cut-off on ${quoted(rule.column)}:`, '', side('>=', above, 0), side('< ', below, 1)];
  if (coverage?.uncovered)
    lines.push('', `No score, so no prediction: ${rowsAndShare(coverage.uncovered, coverage.rows)}.`);
  return lines;
}
