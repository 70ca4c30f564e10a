import { spell } from '../base/messages.ts';
import { textTable } from '../base/text-table.ts';
import { clipped, counted, printable, wholeNumber } from '../base/wording.ts';
import type { ClassFinding, ShareFinding } from '../certify/audit/findings.ts';
import type { Contradiction } from '../data/dataset/pool-predictions.ts';
import type { Result } from '../interview/result.ts';
import type { Estimate } from '../learn/estimate.ts';
import { describeRule } from '../rule/describe.ts';
import type { DescribeOptions } from '../rule/kind.ts';
import { kindOf } from '../rule/kinds.ts';

const CONTRADICTIONS_SHOWN = 10;
const DOUBTS_SHOWN = 5;
const CLASSES_SHOWN = 100;

/** The rule with what it covers, and the answers that it contradicts. Warnings are left to the caller. */
export function describeResult(result: Result, options: Omit<DescribeOptions, 'coverage'> = {}): string {
  return spell(resultTemplate(result, options));
}

/** The same, with placeholders for the options that it names. */
export function resultTemplate(result: Result, options: Omit<DescribeOptions, 'coverage'>): string {
  const { rule, coverage, plausibleRange, contradictions, doubts, labelsKnown, byClass } = result;
  const parts = [describeRule(rule, { ...options, coverage })];
  if (byClass) parts.push(describeClassFindings(byClass));
  if (plausibleRange) parts.push(`Plausible range for the cut-off: ${plausibleRange[0]} to ${plausibleRange[1]}.`);
  if (result.guesses) parts.push(describeGuesses(result.guesses));
  if (labelsKnown === 0) return [...parts, 'No row has a label, so nothing says how often this is right.'].join('\n\n');
  if (result.estimate) parts.push(describeEstimate(result.estimate));
  const labels = counted(labelsKnown, 'label');
  const heading = `The ${kindOf(rule).noun} contradicts ${contradictions.length > 0 ? wholeNumber(contradictions.length) : 'none'} of the ${labels}`;
  parts.push(listContradictions(heading + (contradictions.length > 0 ? ':' : '.'), contradictions));
  if (doubts.length > 0)
    parts.push(listContradictions('The labels that look most like slips, worth a second look:', doubts, DOUBTS_SHOWN));
  return parts.join('\n\n');
}

export function describeGuesses({ rows, checked, agreed, areUsed }: NonNullable<Result['guesses']>): string {
  const found =
    checked > 0
      ? `They agree with ${wholeNumber(agreed)} of the ${counted(checked, 'label')} on those rows, which measures their accuracy only if the rows were drawn at random.`
      : 'No label checks them.';
  const why =
    agreed === 0
      ? ' They did not teach. Check that they name the classes as the source does.'
      : ' They add nothing to the labels, so they did not teach.';
  return `There are guesses for ${counted(rows, 'row')}. ${found}${areUsed ? '' : why}`;
}

/** In points of accuracy: a smaller lead is within the error of an estimate. */
const NOTICEABLE = 1;

export function describeEstimate({ accuracy, lower, upper, commonestShare, gainsFromLabels }: Estimate): string {
  const [own, commonest] = [accuracy, commonestShare].map((share) => Math.round(100 * share));
  const range = `${Math.floor(100 * lower)}% to ${Math.ceil(100 * upper)}%`;
  const isNoBetter = 100 * (accuracy - commonestShare) < Math.min(NOTICEABLE, 25 * (1 - commonestShare));
  return [
    `Estimated accuracy, which is not certified: about ${Math.min(own, 99)}% (${range}).`,
    isNoBetter
      ? `That is no better than always naming the commonest class, which would be ${commonest}% right.`
      : `Always naming the commonest class would be ${commonest}% right.`,
    gainsFromLabels ? 'More labels are likely to help.' : 'More labels are unlikely to change much.',
  ].join('\n');
}

export function listContradictions(
  heading: string,
  all: readonly (Contradiction & { readonly likelier?: string })[],
  most: number = CONTRADICTIONS_SHOWN,
  predictor: string = 'rule',
): string {
  const lines = all.slice(0, most).map(({ index, cells, label, prediction, likelier }) => {
    const place = index === undefined ? 'journal' : `row ${index + 1}`;
    return printable(
      `  ${place}: labelled ${label}, ${likelier === undefined ? `${predictor} says ${prediction ?? 'nothing'}` : `perhaps ${likelier}`}${cells.length > 0 ? `: ${clipped(cells.join(' | '), 70)}` : ''}`,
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
  const shown =
    findings.length > CLASSES_SHOWN
      ? findings.toSorted((a, b) => b.recall.rows - a.recall.rows).slice(0, CLASSES_SHOWN)
      : findings;
  const more = findings.length > shown.length ? `\n  and ${wholeNumber(findings.length - shown.length)} more` : '';
  const rows = shown.map(({ name, recall, precision }) => [
    printable(name),
    ...describeShare(recall),
    ...describeShare(precision),
  ]);
  const table = textTable([['class', 'found', 'recall', 'right', 'precision'], ...rows], [1, 2, 3, 4]);
  return `${heading}\nA wide range means that few were drawn:\n${table}${more}`;
}
