import { firstWhere } from '../base/math/order.ts';
import { jobCall, spell } from '../base/messages.ts';
import { clipped, counted, printable, wholeNumber } from '../base/wording.ts';
import type { ClassFinding, ShareFinding } from '../certify/audit/findings.ts';
import type { Contradiction } from '../data/dataset/pool-predictions.ts';
import type { Result } from '../interview/result.ts';
import type { Estimate } from '../learn/estimate.ts';
import type { Certificate } from '../rule/certificate.ts';
import type { Coverage } from '../rule/coverage.ts';
import { describeParsed } from '../rule/describe.ts';
import { describeCertificate, describePoint, describeRange } from '../rule/describe-certificate.ts';
import type { DescribeOptions } from '../rule/kind.ts';
import { kindOf, withoutCertificate } from '../rule/kinds.ts';
import type { Rule } from '../rule/rule.ts';
import { parseRule } from '../rule/rule-json.ts';
import { classTable } from './describe-measures.ts';

/** A result fits on one screen, so its rule gets what the rest leaves of so many lines. */
const MOST_LINES = 33;
const CONTRADICTIONS_SHOWN = 3;
const [FEWEST_TOKENS, MOST_TOKENS] = [3, 64];
const DOUBTS_SHOWN = 3;
const CLASSES_SHOWN = 7;

/** The verdict or the estimate, the start of the rule, and the answers that it contradicts. Warnings are left to the caller. */
export function describeResult(result: Result, options: Omit<DescribeOptions, 'coverage'> = {}): string {
  return spell(resultTemplate(result, options));
}

/** The same, with placeholders for the options that it names. */
export function resultTemplate(result: Result, options: Omit<DescribeOptions, 'coverage'>): string {
  const { rule, coverage, contradictions, doubts, labelsKnown, certificate, estimate, guesses } = result;
  const verdict = [
    certificate && describeCertificate(certificate),
    estimate && describeEstimate(estimate),
    !certificate &&
      !estimate &&
      `${labelsKnown === 0 ? 'No row has a label, so nothing says' : 'There is no estimate of'} how often this is right. An audit would measure it.`,
  ];
  const parts: string[] = [];
  if (guesses) parts.push(describeGuesses(guesses));
  const labels = counted(labelsKnown, 'label');
  const heading = `The ${kindOf(rule).noun} contradicts ${contradictions.length > 0 ? wholeNumber(contradictions.length) : 'none'} of the ${labels}`;
  if (labelsKnown > 0)
    parts.push(listContradictions(heading + (contradictions.length > 0 ? ':' : '.'), contradictions));
  if (doubts.length > 0)
    parts.push(listContradictions('The labels that look most like slips, worth a second look:', doubts, DOUBTS_SHOWN));
  const around = [verdict.filter(Boolean).join('\n'), ...parts];
  const room = MOST_LINES - around.join('\n\n').split('\n').length;
  return around
    .toSpliced(1, 0, ruleWithin(room, parseRule(withoutCertificate(rule)), { ...options, coverage }))
    .join('\n\n');
}

/** The rule with as many tokens a class as fit in so many lines, or else with a line for each class. */
function ruleWithin(room: number, rule: Rule, options: DescribeOptions & { readonly coverage: Coverage }): string {
  const linesAt = (tokensPerClass?: number): string[] =>
    describeParsed(rule, { ...options, tokensPerClass }).split('\n');
  const whole = linesAt(options.tokensPerClass);
  if (whole.length <= room) return whole.join('\n');
  const tokens = firstWhere(MOST_TOKENS, (count) => linesAt(count + 1).length >= room);
  const lines =
    tokens >= FEWEST_TOKENS ? linesAt(tokens) : [whole[0], ...kindOf(rule).summarise(rule, options.coverage, room - 2)];
  return [
    ...lines.slice(0, room - 1),
    `To see all of it: ${jobCall('show', { rule: options.path ?? 'rule.json' })}`,
  ].join('\n');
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

export function describeEstimate({ accuracy, lower, upper }: Estimate): string {
  const range = `${Math.floor(100 * lower + 1e-9)}% to ${Math.ceil(100 * upper - 1e-9)}%`;
  return `Estimated accuracy on new rows, which is not certified: about ${Math.min(99, Math.round(100 * accuracy))}% (${range}).`;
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

/** Under weights, counts of the drawn rows are no rates, so they are left out. */
function describeShare(finding: ShareFinding, isWeighted: boolean): string[] {
  const { right, rows, estimate } = finding;
  if (rows === 0 || estimate === undefined) return ['no row', 'unknown'];
  return [isWeighted ? `about ${describePoint(finding)}` : `${right} of ${rows}`, describeRange(finding)];
}

/** The first row is the header, and the classes that were drawn most follow it. */
export function classFindingRows(
  findings: readonly ClassFinding[],
  { isWeighted }: Pick<Certificate, 'isWeighted'> = {},
): string[][] {
  const rows = findings
    .toSorted((a, b) => b.recall.rows - a.recall.rows)
    .map(({ name, recall, precision }) => [
      printable(name),
      ...describeShare(recall, !!isWeighted),
      ...describeShare(precision, !!isWeighted),
    ]);
  return [['class', 'found', 'recall', 'right', 'precision'], ...rows];
}

export function describeClassFindings(findings: readonly ClassFinding[], certificate: Certificate): string {
  return `By class, on the drawn rows:\n${classTable(classFindingRows(findings, certificate), CLASSES_SHOWN)}`;
}
