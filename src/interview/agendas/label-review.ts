// Now and then, a run that labels a table takes stock: what is left to do, and which rows to ask until the next time.

import type { Labels } from '../../audit/aim-test.ts';
import type { Attempt } from '../../audit/attempt.ts';
import { auditCosts, type Forecast, forecastOf, HEAVY_WEIGHT, type Standing } from '../../audit/forecast.ts';
import type { TableBeliefs } from '../../audit/table-beliefs.ts';
import type { TableTest } from '../../audit/table-test.ts';
import type { AttemptRecord } from '../../journal/record.ts';
import type { Aim } from '../../rule/certificate.ts';

export const LABELLING = {
  /** The labels before the first review, and the factor by which they grow between reviews: early, and after `taught`. */
  opening: 33,
  growth: 1.25,
  lateGrowth: 1.12,
  /** Until so many answers the learner picks every row. After that it picks a few at each review, and the rest are the likeliest misses. */
  taught: 190,
  taughtLater: 20,
  /** A token rule's errors are planned for at this multiple, since an audit that starts too soon costs far more than a late one. */
  caution: 1.3,
  /** Misses that are added to those found and to those expected, so that a few unlucky draws do not end an attempt. */
  benefitOfDoubt: 2,
};

/** The counts of answers at the last review and at the next, if the first was at `first`. Both are `first` before that. */
export function reviewsAround(answers: number, first: number): [last: number, next: number] {
  let [last, next] = [first, first];
  while (next <= answers)
    [last, next] = [
      next,
      Math.max(next + 5, Math.round(next * (next < LABELLING.taught ? LABELLING.growth : LABELLING.lateGrowth))),
    ];
  return [last, next];
}

export interface Situation {
  readonly aims: readonly Aim[];
  /** The source's answers so far. */
  readonly answered: Labels;
  /** How many labels the learner has, or undefined if more will not improve it. */
  readonly labels: number | undefined;
  /** What the next attempt may spend. */
  readonly delta: number;
  /** How many times the expected errors the last attempt found. */
  readonly surprise: number;
}

export class Review {
  /** The aim that costs most, which decides what is asked. */
  readonly tightest: { readonly aim: Aim; readonly standing: Standing; readonly forecast: Forecast };
  /** The close calls that should still come before an audit, and all the labels that are still to come. */
  readonly reads: number;
  readonly cost: number;
  /** Set if the skips alone are more than a target allows. */
  readonly isHopeless: boolean;

  constructor(
    readonly table: TableBeliefs,
    readonly situation: Situation,
  ) {
    const { aims, answered, labels, delta, surprise } = situation;
    const all = aims.map((aim) => {
      const standing = table.standingOf(aim, answered);
      return {
        aim,
        standing,
        forecast: forecastOf(standing, Math.log(aims.length / delta), labels, surprise * this.caution),
      };
    });
    [this.tightest] = all.sort(({ forecast: a }, { forecast: b }) => b.reads - a.reads || b.draws - a.draws);
    this.reads = all.reduce((total, { forecast }) => total + forecast.reads, 0);
    this.cost = Math.ceil(this.reads + Math.max(...all.map(({ forecast }) => forecast.draws)));
    const unanswered = table.predictions.coverage.rows - answered.size;
    this.isHopeless = all.some(({ standing }) => standing.surplus + (1 - standing.target) * unanswered < -1e-9);
  }

  private get caution(): number {
    return this.situation.labels === undefined ? 1 : LABELLING.caution;
  }

  /** Whether to audit now, or ask so many rows first. Where an audit would draw nearly all rows, the likeliest misses come first. */
  isRipe(step: number): boolean {
    const { standing, forecast } = this.tightest;
    return 2 * this.reads <= step && forecast.draws <= 0.9 * standing.risks.length * standing.scale;
  }

  /** For an attempt that starts now. */
  get closeCalls(): AttemptRecord['closeCalls'] {
    const { standing, forecast } = this.tightest;
    const margins = Float64Array.from(standing.risks, ({ row }) => this.table.predictions.marginOf(row)).sort();
    // Rows that tie at the edge come in unless they would double the number.
    const margin = margins.findLast((one) => one <= margins[forecast.heavy - 1] && one < margins[2 * forecast.heavy]);
    return margin === undefined ? undefined : { margin, weight: HEAVY_WEIGHT };
  }

  /** For the attempt that this review started: its draws to go, and what starting again on `next` would cost. */
  judge({ sequence }: Attempt, next: Omit<Situation, 'surprise'>): { toGo: number; again: number; surprise: number } {
    const open = (sequence.chosen.tests as TableTest[]).map((test) => {
      const expected = test.drawn.reduce((total, row) => total + this.table.riskOf(test.aim, row).miss, 0);
      const { benefitOfDoubt } = LABELLING;
      const surprise = (test.misses + benefitOfDoubt * this.situation.surprise) / (expected + benefitOfDoubt);
      const audit = auditCosts(this.table.standingOf(test.aim, next.answered), test.natsToGo, surprise * this.caution);
      return { surprise, toGo: test.verdict === 'met' ? 0 : audit(0, 1).draws };
    });
    const [{ toGo, surprise }] = open.sort((left, right) => right.toGo - left.toGo);
    return { toGo, surprise, again: new Review(this.table, { ...next, surprise }).cost };
  }
}
