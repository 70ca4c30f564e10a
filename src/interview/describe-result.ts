import { type DescribeOptions, describeRule } from '../rule/describe.ts';
import { clipped, counted, printable, wholeNumber } from '../rule/wording.ts';
import type { Contradiction, Result } from './result.ts';

const CONTRADICTIONS_SHOWN = 10;

/** The rule with what it covers, and the answers that it contradicts. Warnings are left to the caller. */
export function describeResult(result: Result, options: Omit<DescribeOptions, 'coverage'> = {}): string {
  const { rule, coverage, plausibleRange, contradictions, labelsKnown } = result;
  const parts = [describeRule(rule, { ...options, coverage })];
  if (plausibleRange) parts.push(`Plausible range for the cut-off: ${plausibleRange[0]} to ${plausibleRange[1]}.`);
  const labels = counted(labelsKnown, 'label');
  if (contradictions.length === 0) return [...parts, `The rule contradicts none of the ${labels}.`].join('\n\n');
  const lines = contradictions.slice(0, CONTRADICTIONS_SHOWN).map(describeContradiction);
  if (contradictions.length > lines.length)
    lines.push(`  and ${wholeNumber(contradictions.length - lines.length)} more`);
  parts.push([`The rule contradicts ${wholeNumber(contradictions.length)} of the ${labels}:`, ...lines].join('\n'));
  return parts.join('\n\n');
}

export function describeContradiction({ index, cells, label, prediction }: Contradiction): string {
  const place = index === undefined ? 'journal' : `row ${index + 1}`;
  return printable(
    `  ${place}: labelled ${label}, rule says ${prediction ?? 'nothing'}: ${clipped(cells.join(' | '), 70)}`,
  );
}
