import { counted, listed, printable, quoted, rowsAndShare, wholeNumber } from '../../base/wording.ts';
import type { ClassCoverage } from '../coverage.ts';
import type { DescribeOptions } from '../kind.ts';
import { comparisonOf, inputColumns, isNumberToken, type RuleClass, type Token, type TokenRule } from '../rule.ts';
import { pointsCard } from './points-card.ts';

/** Tokens in fewer rows than both of these decide little, so they are listed last, whatever their points. */
const RARE = { rows: 10, share: 0.002 };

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

function tokenList(
  { tokens }: RuleClass,
  covered: ClassCoverage | undefined,
  options: DescribeOptions,
  hasCard: boolean,
): string[] {
  const { tokensPerClass = tokens.length, width = 100, coverage } = options;
  const rareBelow = Math.min(RARE.rows, RARE.share * (coverage?.rows ?? 0));
  const listable = [...tokens.entries()].filter(([, token]) => !(hasCard && isNumberToken(token)));
  const entries = listable
    .slice(0, tokensPerClass)
    .map(([index, token]) => {
      const rows = covered?.tokenRows[index];
      const isRare = rows !== undefined && rows < rareBelow;
      const points = `${token.points < 0 ? '' : '+'}${token.points}`;
      const parts = [
        printable(describeToken(token)),
        token.pinned && '[pinned]',
        isRare && points,
        rows !== undefined && `(${wholeNumber(rows)})`,
      ];
      return { token, isRare, margin: isRare ? 'rare' : points.padStart(4), text: parts.filter(Boolean).join(' ') };
    })
    .sort((a, b) => Number(a.isRare) - Number(b.isRare) || b.token.points - a.token.points);
  const lines: string[] = [];
  entries.forEach(({ margin, text }, at) => {
    if (margin !== entries[at - 1]?.margin) lines.push(`${margin}  ${text}`);
    else if (lines[lines.length - 1].length + text.length + 2 > width)
      lines.push(`${' '.repeat(margin.length)}  ${text}`);
    else lines[lines.length - 1] += `  ${text}`;
  });
  if (listable.length > entries.length) lines.push(`      and ${wholeNumber(listable.length - entries.length)} more`);
  return lines;
}
