import { counted, listed, printable, quoted, rowsAndShare, wholeNumber } from '../../base/wording.ts';
import type { ClassCoverage } from '../coverage.ts';
import type { DescribeOptions } from '../kind.ts';
import { comparisonOf, inputColumns, isNumberToken, type RuleClass, type Token, type TokenRule } from '../rule.ts';
import { pointsCard } from './points-card.ts';

export function describeToken(token: Token): string {
  if (isNumberToken(token)) return [token.column, ...comparisonOf(token)].join(' ').trimEnd();
  if ('digits' in token) return `<${token.digits}-digit number>`;
  if ('column' in token) return `${token.column}=${token.value}`;
  return token.text.includes(' ') ? `"${token.text}"` : token.text;
}

export function describeTokenRule(rule: TokenRule, options: DescribeOptions): string[] {
  const { coverage } = options;
  const how =
    rule.combine === 'sum'
      ? 'Each token in a row adds its points, and the class with the most wins.'
      : 'The token with the most points in a row decides.';
  const lines = [`A token rule on ${listed(inputColumns(rule).map(quoted), 6)}.`, how];
  if (coverage && rule.text.length + rule.categories.length > 0)
    lines.push('In brackets: the rows that hold the token.');
  // Only points that add up can be summed over a range.
  const hasCard = rule.combine === 'sum';
  rule.classes.forEach((ruleClass, index) => {
    const covered = coverage?.classes[index];
    const start =
      rule.combine === 'sum' && ruleClass.start !== 0 ? `, starts with ${counted(ruleClass.start, 'point')}` : '';
    const share = coverage && covered ? `: ${rowsAndShare(covered.rows, coverage.rows)}` : '';
    lines.push('', `${printable(ruleClass.name)}${start}${share}`, ...tokenList(ruleClass, covered, options, hasCard));
  });
  lines.push(...pointsCard(rule));
  const fallback = printable(rule.classes.reduce((best, other) => (other.start > best.start ? other : best)).name);
  const uncovered = coverage ? ` That is ${rowsAndShare(coverage.uncovered, coverage.rows)}.` : '';
  return [...lines, '', `A row with none of these tokens is ${fallback}.${uncovered}`];
}

export function tokenList(
  { tokens }: RuleClass,
  covered: ClassCoverage | undefined,
  options: DescribeOptions,
  hasCard: boolean,
): string[] {
  const { tokensPerClass = tokens.length, width = 100 } = options;
  const listable = [...tokens.entries()].filter(([, token]) => !(hasCard && isNumberToken(token)));
  // A learned rule lists first the tokens that decide the most rows.
  const entries = listable.slice(0, tokensPerClass).map(([index, token]) => {
    const rows = covered?.tokenRows[index];
    const parts = [
      printable(describeToken(token)),
      `${token.points < 0 ? '' : '+'}${token.points}`,
      token.pinned && '[pinned]',
      rows !== undefined && `(${wholeNumber(rows)})`,
    ];
    return parts.filter(Boolean).join(' ');
  });
  const lines: string[] = [];
  for (const entry of entries) {
    if (lines.length === 0 || lines[lines.length - 1].length + entry.length + 3 > width) lines.push(`  ${entry}`);
    else lines[lines.length - 1] += `   ${entry}`;
  }
  if (listable.length > entries.length) lines.push(`  and ${wholeNumber(listable.length - entries.length)} more`);
  return lines;
}
