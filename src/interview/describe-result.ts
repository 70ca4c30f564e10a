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
  const heading = `The rule contradicts ${wholeNumber(contradictions.length)} of the ${labels}:`;
  return [...parts, listContradictions(heading, contradictions)].join('\n\n');
}

export function listContradictions(
  heading: string,
  all: readonly Contradiction[],
  most: number = CONTRADICTIONS_SHOWN,
): string {
  const lines = all.slice(0, most).map(({ index, cells, label, prediction }) => {
    const place = index === undefined ? 'journal' : `row ${index + 1}`;
    return printable(
      `  ${place}: labelled ${label}, rule says ${prediction ?? 'nothing'}: ${clipped(cells.join(' | '), 70)}`,
    );
  });
  if (all.length > most) lines.push(`  and ${wholeNumber(all.length - most)} more`);
  return [heading, ...lines].join('\n');
}
