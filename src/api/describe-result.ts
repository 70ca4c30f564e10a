import type { Contradiction } from '../dataset/pool-predictions.ts';
import type { Result } from '../interview/result.ts';
import { type DescribeOptions, describeRule } from '../rule/describe.ts';
import { clipped, counted, printable, wholeNumber } from '../rule/wording.ts';

const CONTRADICTIONS_SHOWN = 10;
const DOUBTS_SHOWN = 5;

/** The rule with what it covers, and the answers that it contradicts. Warnings are left to the caller. */
export function describeResult(result: Result, options: Omit<DescribeOptions, 'coverage'> = {}): string {
  const { rule, coverage, plausibleRange, contradictions, doubts, labelsKnown } = result;
  const parts = [describeRule(rule, { ...options, coverage })];
  if (plausibleRange) parts.push(`Plausible range for the cut-off: ${plausibleRange[0]} to ${plausibleRange[1]}.`);
  const labels = counted(labelsKnown, 'label');
  const heading = `The rule contradicts ${contradictions.length > 0 ? wholeNumber(contradictions.length) : 'none'} of the ${labels}`;
  parts.push(listContradictions(heading + (contradictions.length > 0 ? ':' : '.'), contradictions));
  if (doubts.length > 0)
    parts.push(listContradictions('The labels that look most like slips, worth a second look:', doubts, DOUBTS_SHOWN));
  return parts.join('\n\n');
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
