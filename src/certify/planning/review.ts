import { sum } from '../../base/math/dense.ts';
import { refitsAround } from '../../base/math/schedule.ts';
import type { Dataset } from '../../data/dataset/dataset.ts';
import { givenPredictions } from '../../data/dataset/pool-predictions.ts';
import type { Beliefs } from '../../learn/beliefs.ts';
import type { ClaimKind, Target } from '../../rule/certificate.ts';
import { missesIn } from '../audit/betting.ts';
import type { CandidateSequence } from '../audit/candidate-sequence.ts';
import type { Labels } from '../audit/metric-test.ts';
import { levelOf, positiveOf } from '../audit/metrics.ts';
import { isScreening, tablePredictions } from '../claims/table.ts';
import { type Assumptions, type Forecast, forecastOf } from './forecast.ts';
import type { RowBeliefs } from './row-beliefs.ts';
import { RowRisks } from './row-risks.ts';
import { bandSequence, operatingPointSequence, type Sequence } from './sequences.ts';
import { PLANNING } from './settings.ts';

/** The counts of answers at the last review and at the next, if the first was at `first`. Both are `first` before that. */
export function reviewsAround(
  answers: number,
  first: number,
  growth: number = PLANNING.reviewGrowth,
): [last: number, next: number] {
  return refitsAround(answers, { first, growth, leastWait: 5 });
}

const SEQUENCES: Partial<Record<ClaimKind, typeof bandSequence>> = {
  band: bandSequence,
  'operating-point': operatingPointSequence,
};

/** What would be audited after some answers, and how it is believed to fare. */
export class Review {
  /** It is set if the claim tests several candidates in turn. */
  readonly sequence: Sequence | undefined;
  readonly risks: RowRisks;
  private readonly holdsAnswers: boolean;
  private readonly forecasts = new Map<string, Forecast>();

  constructor(
    kind: ClaimKind,
    readonly beliefs: RowBeliefs,
    private readonly targets: readonly Target[],
    private readonly dataset: Dataset,
    readonly answered: Labels,
  ) {
    this.sequence = SEQUENCES[kind]?.(this.ofRule, targets, dataset, answered);
    this.holdsAnswers = kind === 'table' || kind === 'shares';
    const [{ classOf }, except] = [beliefs, isScreening(targets) ? positiveOf(targets) : undefined];
    const predictions = classOf
      ? givenPredictions((row) => classOf(row, except), dataset.rowCount)
      : tablePredictions(this.ofRule.rule, this.holdsAnswers ? targets : [], dataset);
    this.risks = new RowRisks(beliefs, predictions, dataset, answered);
  }

  /** A claim about a rule rests on a learner's own beliefs, which hold its operating points too. */
  get ofRule(): Beliefs {
    return this.beliefs as RowBeliefs & Beliefs;
  }

  /** `answered` holds the source's answers, if there have been more since the review. */
  forecast({ delta, labels, errorFactor }: Assumptions, answered: Labels = this.answered): Forecast {
    const { targets, sequence, risks, forecasts, holdsAnswers } = this;
    const key = String([delta, labels, errorFactor, answered.size]);
    if (!forecasts.has(key)) {
      const profiles =
        sequence?.profiles ?? targets.map((one) => risks.profile(one, holdsAnswers ? answered : undefined));
      // A learner that converges early is a posterior, whose beliefs need no correction.
      const bias = labels === undefined || sequence || holdsAnswers ? 1 : PLANNING.ruleErrorFactor;
      forecasts.set(
        key,
        forecastOf(profiles, {
          delta: delta / (holdsAnswers ? targets.length : 1),
          labels,
          errorFactor: bias * errorFactor,
        }),
      );
    }
    return forecasts.get(key) as Forecast;
  }

  /** Whether the skips in a table are by themselves more than a target allows. */
  hasTooManySkips(answered: Labels = this.answered): boolean {
    const unanswered = this.dataset.rowCount - answered.size;
    const isLost = (target: Target): boolean =>
      this.risks.surplus(target, answered) + (1 - levelOf(target)) * unanswered < -1e-9;
    return this.holdsAnswers && this.targets.some(isLost);
  }

  /** An attempt's misses as a multiple of those that were believed. It is at least 1, and one is added to each since a few draws say little. */
  surpriseOf({ current: { tests }, record }: CandidateSequence): number {
    const ratios = tests.map(({ scores, drawn }, at) => {
      const believed = drawn.reduce((total, row) => total + this.risks.riskOf(record.targets[at], row).miss, 0);
      return (sum(scores.map(missesIn)) + 1) / (believed + 1);
    });
    return Math.max(1, ...ratios);
  }
}
