// The default cut-off learner. docs/how-it-works/cutoff-learner.md explains the method.

import { randomStream } from '../../base/math/random.ts';
import { InputError } from '../../base/messages.ts';
import type { ScorePool } from '../../data/dataset/score-pool.ts';
import { type CutoffRule, cutoffRule } from '../../rule/rule.ts';
import { examine, mayEstimate } from '../accuracy/examination.ts';
import type { Beliefs } from '../beliefs.ts';
import type { Audited, Estimated } from '../estimate.ts';
import {
  classesSeen,
  type Evidence,
  type LabelledAnswer,
  type Learned,
  type Learner,
  type LearnerOptions,
  labelled,
  type RowRequest,
} from '../learner.ts';
import { cutoffBeliefs } from './beliefs.ts';
import { bestSplit } from './best-split.ts';
import { classAtBothEnds } from './both-ends.ts';
import { cleanGap } from './clean-gap.ts';
import type { Observation } from './curve.ts';
import { examineeOf } from './examinee.ts';
import { settleOnKnownRows } from './known-rows.ts';
import { withLocalFit } from './local-fit.ts';
import { OpenRows } from './open-rows.ts';
import { type Posterior, Prior } from './posterior.ts';
import { questions } from './questions.ts';
import { readableCutoff } from './readable-cutoff.ts';
import { bandWarnings, type SkippedBand, skippedBands } from './skipped-band.ts';
import { doubtedLabels } from './slips.ts';

export function createPosteriorLearner(pool: ScorePool, { seed, beliefsFor }: LearnerOptions): Learner {
  const { column, sorted, scores } = pool;
  let prior: Prior | undefined;

  const usableLabels = ({ answers }: Evidence): LabelledAnswer[] =>
    labelled(answers).filter(({ row }) => !Number.isNaN(scores[row]));

  const observe = (labels: readonly LabelledAnswer[], yes: string | undefined): Observation[] =>
    labels
      .map(({ row, label }) => ({ rank: pool.countBelow(scores[row]), yes: label === yes }))
      .sort((one, other) => one.rank - other.rank);

  function next(evidence: Evidence, count: number): RowRequest[] {
    const open = new OpenRows(pool);
    for (const { row } of evidence.answers) open.close(row);
    if (open.count === 0) return [];
    prior ??= new Prior(pool);
    const labels = usableLabels(evidence);
    const random = randomStream(seed, 'posterior', evidence.answers.length);
    // The first label is "yes", so that renaming the classes changes no question.
    const observations = observe(labels, labels[0]?.label);
    return questions(
      prior,
      observations,
      bandsIn(evidence, observations),
      open,
      count,
      random,
      beliefsFor === undefined,
    );
  }

  function bandsIn({ answers }: Evidence, observations: readonly Observation[]): SkippedBand[] {
    const skipped = answers.filter(({ row, label }) => label === undefined && !Number.isNaN(scores[row]));
    const skips = skipped.map(({ row }) => pool.countBelow(scores[row])).sort((one, other) => one - other);
    return skippedBands(pool, observations, skips);
  }

  function rule(evidence: Evidence): Learned {
    const labels = usableLabels(evidence);
    if (labels.length === 0) {
      throw new InputError(
        `No labelled row has a score in the column ${JSON.stringify(column)}. Label some rows that have one.`,
      );
    }
    const [no, yes] = classesSeen(labels);
    const observations = observe(labels, yes);
    const best = bestRule(labels, observations, [no, yes]);
    const learned = { ...best, estimate: (audited?: Audited) => estimateOf(evidence, { rule: best.rule, ...audited }) };
    const warnings = [...learned.warnings, ...bandWarnings(pool, bandsIn(evidence, observations))];
    const outer = classAtBothEnds(observations);
    if (outer === undefined) return { ...learned, warnings };
    const warning =
      `${JSON.stringify({ yes, no }[outer])} lies at both ends of ${JSON.stringify(column)}, so no single cut-off fits. ` +
      'Try a score that measures the distance from the middle.';
    // If one class lies at both ends, the labels at the far end are no slips, so none is doubted.
    return { ...learned, warnings: [...warnings, warning], doubted: undefined };
  }

  function bestRule(labels: readonly LabelledAnswer[], observations: Observation[], [no, yes]: string[]): Learned {
    if (yes === undefined) return { rule: cutoffRule(column, 0, no, no), warnings: [] };
    prior ??= new Prior(pool);
    const posterior = withLocalFit(prior.given(observations), observations, pool);
    const gap = cleanGap(pool, observations);
    const likeliest = bestSplit(prior, posterior, gap);
    const { cut, yesAbove } = gap ? likeliest : settleOnKnownRows(likeliest, posterior, observations, pool);
    const [above, below] = yesAbove ? [yes, no] : [no, yes];
    const saysYes = (rank: number): boolean => rank >= cut === yesAbove;
    if (cut === 0) return constantDespite(above, below);
    if (cut === sorted.length) return constantDespite(below, above);
    return {
      rule: cutoffRule(column, cutoffAt(cut), above, below),
      warnings: [],
      doubted: () => doubtedLabels(pool, posterior, labels, [yes, no], saysYes),
    };
  }

  function estimateOf(evidence: Evidence, { rule, drawn }: Audited): Estimated {
    const labels = usableLabels(evidence);
    if (rule?.kind !== 'cutoff' || !mayEstimate(labels, drawn)) return {};
    const [, yes] = classesSeen(labels);
    function posteriorOf(taught: readonly LabelledAnswer[]): Posterior {
      prior ??= new Prior(pool);
      const observations = observe(taught, yes);
      return withLocalFit(prior.given(observations), observations, pool);
    }
    const classOf = (rank: number): string => (sorted[rank] >= rule.cutoff ? rule.above : rule.below);
    return examine(examineeOf(pool, labels, posteriorOf), evidence.guesses)?.estimate(classOf, drawn) ?? {};
  }

  function beliefs(evidence: Evidence, positive: string | undefined): Beliefs | undefined {
    const labels = usableLabels(evidence);
    const classes = classesSeen(labels);
    if (classes.length < 2) return undefined;
    const [yes, no] = positive === classes[1] ? classes.reverse() : classes;
    prior ??= new Prior(pool);
    const observations = observe(labels, yes);
    const posterior = withLocalFit(prior.given(observations), observations, pool);
    return cutoffBeliefs(pool, rule(evidence).rule as CutoffRule, [yes, no], posterior);
  }

  function constantDespite(winner: string, loser: string): Learned {
    const warning =
      `The rule always says ${JSON.stringify(winner)} and finds no ${JSON.stringify(loser)} row: on these labels, no ` +
      `cut-off on ${JSON.stringify(column)} is expected to make fewer errors. Label more rows, or try another score.`;
    return { rule: cutoffRule(column, 0, winner, winner), warnings: [warning] };
  }

  const cutoffAt = (cut: number): number => readableCutoff(sorted[cut - 1], sorted[cut]);

  return { convergesEarly: true, next, rule, beliefs };
}
