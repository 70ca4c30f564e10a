import type { ClassFinding, ShareFinding } from '../audit/findings.ts';
import { textTable } from '../common/text-table.ts';
import { clipped, counted, printable, quoted, wholeNumber } from '../common/wording.ts';
import type { Contradiction } from '../dataset/pool-predictions.ts';
import type { Result } from '../interview/result.ts';
import { describeRule } from '../rule/describe.ts';
import type { DescribeOptions } from '../rule/kind.ts';

const CONTRADICTIONS_SHOWN = 10;
const DOUBTS_SHOWN = 5;

/** The rule with what it covers, and the answers that it contradicts. Warnings are left to the caller. */
export function describeResult(result: Result, options: Omit<DescribeOptions, 'coverage'> = {}): string {
  const { rule, coverage, plausibleRange, contradictions, doubts, labelsKnown, byClass, believed } = result;
  const parts = [describeRule(rule, { ...options, coverage })];
  if (believed) parts.push(describeBelieved(believed));
  if (byClass && !believed) parts.push(describeClassFindings(byClass));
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
  all: readonly (Contradiction & { readonly likelier?: string })[],
  most: number = CONTRADICTIONS_SHOWN,
): string {
  const lines = all.slice(0, most).map(({ index, cells, label, prediction, likelier }) => {
    const place = index === undefined ? 'journal' : `row ${index + 1}`;
    return printable(
      `  ${place}: labelled ${label}, ${likelier === undefined ? `rule says ${prediction ?? 'nothing'}` : `perhaps ${likelier}`}: ${clipped(cells.join(' | '), 70)}`,
    );
  });
  if (all.length > most) lines.push(`  and ${wholeNumber(all.length - most)} more`);
  return [heading, ...lines].join('\n');
}

/** Bounds are rounded outward. */
function describeShare({ right, rows, lower, upper }: ShareFinding): string[] {
  if (rows === 0) return ['no row', 'unknown'];
  return [`${right} of ${rows}`, `${Math.floor(100 * lower + 1e-9)}% to ${Math.ceil(100 * upper - 1e-9)}%`];
}

export function describeClassFindings(
  findings: readonly ClassFinding[],
  heading: string = 'By class, on the drawn rows.',
): string {
  const rows = findings.map(({ name, recall, precision }) => [
    printable(name),
    ...describeShare(recall),
    ...describeShare(precision),
  ]);
  const table = textTable([['class', 'found', 'recall', 'right', 'precision'], ...rows], [1, 2, 3, 4]);
  return `${heading}\nA wide range means that few were drawn:\n${table}`;
}

export function describeBelieved(believed: NonNullable<Result['believed']>): string {
  const [recall, precision] = [believed.recall, believed.precision].map((share) => Math.round(100 * share));
  return `The learner's estimates for ${quoted(believed.class)}, which are not certified: recall ${recall}%, precision ${precision}%.`;
}
