// A claim about a labelled table, which holds the source's answers where there are any and frozen predictions elsewhere.
// docs/how-it-works/guarantees.md gives the argument.

import type { Dataset } from '../../data/dataset/dataset.ts';
import { type PoolPredictions, predictPool } from '../../data/dataset/pool-predictions.ts';
import type { Claim, Target } from '../../rule/certificate.ts';
import { classesOf, kindOf } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
import { hitsIn, lowerBound, missesIn, type Score, ShareTest } from '../audit/betting.ts';
import { type Labels, MetricTest, type TestSetup } from '../audit/metric-test.ts';
import { claimBetween, isInFrame, levelOf, positiveOf, scoreRange } from '../audit/metrics.ts';
import { type ClaimVariant, candidateOf, packedClaim } from './claim.ts';
import { ruleClaim } from './rule.ts';

export function isScreening(targets: readonly Target[]): boolean {
  return targets.length === 1 && targets[0].metric === 'recall' && targets[0].class !== undefined;
}

/**
 * A table's predictions for the rows that the source has not answered. Calling them all positive would meet any target
 * for recall. So where recall is the only target, no row is called positive, and those that the rule would call so get
 * a margin of 0.
 */
export function tablePredictions(rule: Rule, targets: readonly Target[], dataset: Dataset): PoolPredictions {
  const plain = predictPool(rule, dataset);
  if (!isScreening(targets)) return plain;
  const positive = positiveOf(targets) as string;
  const hasOther = classesOf(rule).some((name) => name !== positive);
  return {
    ...plain,
    classOf: hasOther ? predictPool(kindOf(rule).withoutClass(rule, positive), dataset).classOf : () => undefined,
    marginOf: (row) => (plain.classOf(row) === positive ? 0 : plain.marginOf(row)),
  };
}

/** Journals of format 2 froze a rule in place of the predictions. */
export const tableClaim: ClaimVariant<'table'> = ({ predictions }, setting) => ({
  ...('kind' in predictions
    ? {
        ...ruleClaim({ kind: 'rule', rule: predictions }, setting),
        candidates: [() => candidateOf(tablePredictions(predictions, setting.targets, setting.dataset), setting)],
      }
    : packedClaim(predictions, setting.dataset, (frozen) => candidateOf(frozen, setting))),
  about: 'table',
  holdsAnswers: true,
  test: (setup, { predictions: { classOf } }, settled) =>
    new TableTest(splitAmong(setting.targets, setup), settled, {
      isRowByRow: true,
      after: () => (row, label) => answeredScore(setup.target as Target, classOf(row), label),
    }),
});

/** Which target is false can change as rows are corrected, so δ is split among the targets by Bonferroni's rule. */
export function splitAmong(targets: readonly Target[], { design, ...setup }: TestSetup): TestSetup {
  return { ...setup, design: { ...design, delta: design.delta / targets.length } };
}

/** How answers change what is written. No answer may lower the score of a row that has none. */
export interface Corrections {
  /** Set if an answer changes only its own row, so that earlier rows need not be scored again. */
  readonly isRowByRow?: true;
  /** Gives the score of an answered row, as it is written under these labels. */
  after(labels: Labels): (row: number, label: string | undefined) => Score;
}

/** The score of a row that was put to the source. It holds the source's answer, unless that was a skip. */
export function answeredScore(target: Target, prediction: string | undefined, label: string | undefined): Score {
  const written = label ?? prediction;
  return isInFrame(target, written) ? scoreRange(target, written, label)[0] : 'neutral';
}

export class TableTest extends MetricTest {
  readonly target = this.setup.target as Target;
  /** The scores of the settled rows, and what those and the rows that were put right since add to the frozen predictions'. */
  private atFreeze = { hits: 0, misses: 0 };
  known = { hits: 0, misses: 0 };
  private readonly isSettled: ReadonlySet<number>;
  private labelsRead = 0;

  /** `settled` are the rows that were answered before the freeze. The frame holds none of them. */
  constructor(
    setup: TestSetup,
    private readonly settled: readonly number[],
    private readonly corrections: Corrections,
  ) {
    super(setup);
    this.isSettled = new Set(settled);
  }

  /** Every answer corrects its row in the table, whether or not that row was drawn. */
  override advance(labels: Labels): void {
    const { isDrawn = () => true, scoresOf } = this.setup;
    if (!this.corrections.isRowByRow)
      [this.labelsRead, this.known, this.atFreeze] = [0, { hits: 0, misses: 0 }, { hits: 0, misses: 0 }];
    const [before, answeredScoreOf] = [this.known, this.corrections.after(labels)];
    for (const [row, label] of [...labels].slice(this.labelsRead)) {
      const [isSettled, score] = [this.isSettled.has(row), answeredScoreOf(row, label)];
      const frozen = isSettled || !isDrawn(row) ? 'neutral' : scoresOf(row, label)[0];
      if (score === frozen) continue;
      const { hits, misses } = this.known;
      this.known = { hits: hits + hitsIn(score) - hitsIn(frozen), misses: misses + missesIn(score) - missesIn(frozen) };
      if (!isSettled) continue;
      this.atFreeze.hits += hitsIn(score);
      this.atFreeze.misses += missesIn(score);
    }
    // Each corrected row lowers what the frozen predictions have to reach, so the test is replayed on all the draws
    // for that weaker claim.
    if (this.labelsRead === 0 || this.known !== before) this.met = this.afterMending(0);
    this.labelsRead = labels.size;
    super.advance(labels);
  }

  /** The test as it would stand if so many more misses had been put right. */
  afterMending(misses: number): ShareTest {
    const { setup, target, known } = this;
    const hits = known.hits + (target.metric === 'precision' ? 0 : misses);
    const test = new ShareTest(levelOf(target), {
      ...setup.design,
      known: { hits, misses: known.misses - misses },
    });
    for (const [at, score] of this.scores.entries()) test.add(score, this.weights[at]);
    return test;
  }

  override isChanged(counted: Labels, now: Labels): boolean {
    return [...counted].some(([row, label]) => label !== now.get(row));
  }

  /** A pass stands only if the labels as they now are give one too. */
  override isUndermined(counted: Labels, now: Labels): boolean {
    if (!this.isChanged(counted, now)) return false;
    const afresh = new TableTest(this.setup, this.settled, this.corrections);
    afresh.advance(now);
    return afresh.verdict !== 'met';
  }

  /**
   * A pass shows the target and no more. Otherwise a bound on accuracy adds the rows that were put right to one on the
   * frozen table. Any other metric's is for the table as it was frozen, which corrections can only improve.
   */
  override claim(target: Target): Claim {
    if (this.verdict === 'met') return claimBetween(target, levelOf(target), 1);
    const { design } = this.setup;
    const known = target.metric === 'accuracy' && !design.keepsPeak ? this.known : this.atFreeze;
    return claimBetween(target, lowerBound(this.scores, { ...design, known }, this.weights), 1);
  }

  /**
   * Later corrections can move a pass to an earlier draw. So all the answered draws count, and the outcome follows
   * from the answers alone.
   */
  protected override get takesMore(): boolean {
    return true;
  }
}
