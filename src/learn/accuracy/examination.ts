// A rule's accuracy on new rows. docs/how-it-works/estimates.md explains the method.

import { sum } from '../../base/math/dense.ts';
import { option } from '../../base/messages.ts';
import type { Estimate, Estimated } from '../estimate.ts';
import { classesSeen, type Guesses, type LabelledAnswer } from '../learner.ts';
import { binned, binOf, type Curve, curvesGiven } from './curves.ts';
import { type Examinee, type Fold, foldsOf, type Opinion } from './held-out.ts';
import { signOfChoosing } from './typical-labels.ts';

/** With fewer labels, or fewer of them on random rows, there is no estimate. */
const FEWEST = { labels: 10, draws: 4 };
/**
 * The variance on the arcsine scale of what no curve shows: a rule is not quite its learner, nor a fold's learner quite the
 * last. There is this much over the labels, and a floor.
 */
const UNSEEN = { perLabel: 0.12, least: 0.0004 };
const DEVIATIONS = 2;

/** A person picks a row for what they know of its class, so it tests nothing. */
const PICKED = ['picked', 'correction'];

/** Undefined if the labels are too few to hold any out. */
export function examine<Own extends Opinion>(examinee: Examinee<Own>, guesses?: Guesses): Examination<Own> | undefined {
  const { labels } = examinee;
  return labels.length < FEWEST.labels || classesSeen(labels).length < 2
    ? undefined
    : new Examination(examinee, guesses);
}

/** Whether some labels may be on random rows. It saves the fits where they cannot give an estimate. */
export function mayEstimate(labels: readonly LabelledAnswer[], drawn: ReadonlySet<number> = new Set()): boolean {
  return labels.filter((answer) => answer.reason === 'given' || isDrawn(answer, drawn)).length >= FEWEST.draws;
}

const isDrawn = ({ row, reason }: LabelledAnswer, drawn: ReadonlySet<number>): boolean =>
  reason === 'random' || drawn.has(row);

export class Examination<Own extends Opinion = Opinion> {
  readonly tests: Fold<Own>['tests'];
  readonly sample: readonly number[];
  readonly opinions: readonly Own[];
  /** How it shows that the table's own labels are not on random rows, if it does. */
  private readonly sign: string | undefined;

  constructor(
    private readonly examinee: Examinee<Own>,
    guesses: Guesses | undefined,
  ) {
    const folds = foldsOf(examinee);
    this.tests = folds.flatMap(({ tests }) => tests);
    this.sample = examinee.sample;
    this.opinions = examinee.opinions();
    this.sign = signOfChoosing(examinee, folds, guesses);
  }

  /** For each row of the sample, the chance that the learner has it right. */
  chancesOfSample(drawn: ReadonlySet<number> = new Set()): number[] {
    const { curves } = this.curves(drawn);
    const bins = binned(this.opinions.map(({ sureness }) => [sureness, 1]));
    const chances = new Map(
      bins.map(([bin]) => [bin, sum(curves.map(({ weight, chanceAt }) => weight * chanceAt(bin)))]),
    );
    return this.opinions.map(({ sureness }) => chances.get(binOf(sureness)) as number);
  }

  /** For the rule that `classOf` applies to an input. `drawn` are the rows that an audit drew from the whole table. */
  estimate(classOf: (input: number) => string, drawn: ReadonlySet<number> = new Set()): Estimated {
    const { labels, rowCount, inputOf } = this.examinee;
    const { curves, draws } = this.curves(drawn);
    if (draws < FEWEST.draws) return this.sign === undefined ? {} : { warning: refusal(this.sign) };
    // Some new rows are like the labelled ones, which may be the hardest. A rule does no better on those than on the labels that it has seen.
    const fitted = this.tests.filter(({ answer }) => classOf(inputOf(answer.row)) === answer.label).length;
    const foreseen = this.tests.filter(({ answer, opinion }) => answer.label === opinion.label).length;
    const onLabelled = Math.min(foreseen, fitted) / this.tests.length;
    const share = this.sample.length > 0 ? labels.length / rowCount : 1;
    const accuracyUnder = this.accuracyOnSample(this.sample.map(classOf));
    const accuracies = curves.map((curve) => share * onLabelled + (1 - share) * accuracyUnder(curve));
    // The table is itself a sample of the rows to come.
    const variance = UNSEEN.least + UNSEEN.perLabel / labels.length + 1 / (4 * rowCount);
    return { estimate: rangeOf(accuracies, curves, variance) };
  }

  private curves(drawn: ReadonlySet<number>): { curves: Curve[]; draws: number } {
    const counts = new Map<string, number>();
    for (const { label } of this.examinee.labels) counts.set(label, (counts.get(label) ?? 0) + 1);
    const isRandom = (answer: LabelledAnswer): boolean => answer.reason === 'given' || isDrawn(answer, drawn);
    const tests = this.tests
      // The last learner knows classes that an earlier one had not met. The random rows whose class has no other label show how
      // many it still lacks, as Good and Turing have it.
      .filter(({ answer, isClassMet }) => isClassMet || (isRandom(answer) && counts.get(answer.label) === 1))
      .filter(({ answer: { reason } }) => (reason === 'given' ? this.sign === undefined : !PICKED.includes(reason)))
      .map(({ answer, opinion }) => ({
        sureness: opinion.sureness,
        isRight: answer.label === opinion.label,
        isDrawn: isRandom(answer),
        isRemote: answer.reason === 'explore',
      }));
    return { curves: curvesGiven(tests), draws: tests.filter((test) => test.isDrawn).length };
  }

  /** Where a prediction differs from the learner's, it can be right only if the learner is wrong. */
  private accuracyOnSample(predictions: readonly string[]): (curve: Curve) => number {
    const { opinions } = this;
    const agrees = opinions.map(({ label }, at) => label === predictions[at]);
    const ifRight = binned(opinions.map(({ sureness }, at) => [sureness, Number(agrees[at])]));
    const ifWrong = binned(
      opinions.map((one, at) => [one.sureness, agrees[at] ? 0 : one.chanceOfOther(predictions[at])]),
    );
    return ({ chanceAt }) =>
      sum(ifRight.map(([sureness, rows], bin) => chanceAt(sureness) * (rows - ifWrong[bin][1]) + ifWrong[bin][1])) /
      Math.max(1, opinions.length);
  }
}

const refusal = (sign: string): string =>
  `There is no estimate of the accuracy, since the labelled rows do not look like a random sample: ${sign}. The rule may do badly on the other rows. Label some random rows, or let fewlabel ask choose more, with the same ${option('label')}.`;

/** On the arcsine scale, the error of a share is about the same whatever the share. */
function rangeOf(accuracies: readonly number[], curves: readonly Curve[], moreVariance: number): Estimate {
  const angles = accuracies.map((accuracy) => Math.asin(Math.sqrt(Math.min(1, accuracy))));
  const mean = sum(angles.map((angle, at) => curves[at].weight * angle));
  const variance = sum(angles.map((angle, at) => curves[at].weight * (angle - mean) ** 2));
  const reach = DEVIATIONS * Math.sqrt(variance + moreVariance);
  const shareAt = (angle: number): number =>
    Math.round(1000 * Math.sin(Math.max(0, Math.min(Math.PI / 2, angle))) ** 2) / 1000;
  return { accuracy: shareAt(mean), lower: shareAt(mean - reach), upper: shareAt(mean + reach) };
}
