import type { Dataset } from '../../../data/dataset/dataset.ts';
import { predictPool } from '../../../data/dataset/pool-predictions.ts';
import type { ScorePool } from '../../../data/dataset/score-pool.ts';
import { type Assessment, assess } from '../../../interview/result.ts';
import { type Evidence, type Learned, labelled } from '../../../learn/learner.ts';
import { leadingTokens, weighedNumbers } from '../../../rule/model/describe.ts';
import type { Model } from '../../../rule/rule.ts';

export interface Histogram {
  readonly from: number;
  readonly to: number;
  /** Rows in equal steps of the score. The first and last also hold the far tails. */
  readonly counts: readonly number[];
  readonly labelled: readonly { readonly score: number; readonly label: string }[];
}

/** The rule so far, for a person to watch. */
export interface Preview extends Assessment {
  readonly histogram?: Histogram;
  /** Set if a model is being learned. `rule` then lists only the tokens that weigh most in it. */
  readonly isModel?: true;
  /** For a model: how much each number column counts in it, the weightiest first. */
  readonly numbers?: readonly { readonly name: string; readonly weight: number }[];
}

const BINS = 48;

/** The share that is trimmed from each end, unless fewer than `RARE` of the rows are on that side of the cut-off. */
const TAIL = 0.002;
const RARE = 0.05;

const MOST_LISTED = 500;

export function previewOf(learned: Learned, dataset: Dataset, evidence: Evidence): Preview {
  const assessment = assess(learned, dataset, evidence, new Set());
  const { pool } = dataset;
  const { estimate, warning } = learned.estimate?.() ?? {};
  return {
    ...assessment,
    ...(learned.rule.kind === 'model' && sketchOfModel(learned.rule, assessment, dataset)),
    estimate,
    warnings: [...assessment.warnings, ...(warning ? [warning] : [])],
    contradictions: assessment.contradictions.slice(0, MOST_LISTED),
    doubts: assessment.doubts.slice(0, MOST_LISTED),
    histogram: pool.kind === 'cutoff' ? histogramOf(pool, evidence, learned) : undefined,
  };
}

function sketchOfModel(model: Model, { coverage }: Assessment, dataset: Dataset): Partial<Preview> {
  const rule = leadingTokens(model);
  const listed = predictPool(rule, dataset).coverage.classes;
  const classes = coverage.classes.map((one, at) => ({ ...one, tokenRows: listed[at].tokenRows }));
  return { rule, coverage: { ...coverage, classes }, isModel: true, numbers: weighedNumbers(model) };
}

function histogramOf(pool: ScorePool, { answers }: Evidence, { rule }: Learned): Histogram {
  const finite = pool.sorted.subarray(pool.countAtMost(-Infinity), pool.countBelow(Infinity));
  // A rare class lies in a tail, so the range takes in every labelled row, and the cut-off.
  const tail = Math.floor(TAIL * finite.length);
  const cut = rule.kind === 'cutoff' && rule.above !== rule.below ? [rule.cutoff] : [];
  const beyond = rule.kind === 'cutoff' ? pool.countBelow(rule.cutoff) / finite.length : 0.5;
  const ends = [finite[beyond < RARE ? 0 : tail] ?? 0, finite[finite.length - 1 - (1 - beyond < RARE ? 0 : tail)] ?? 0];
  const shown = [
    ...ends,
    ...cut,
    ...labelled(answers)
      .slice(-MOST_LISTED)
      .map(({ row }) => pool.scores[row]),
  ].filter(Number.isFinite);
  const [from, highest] = [Math.min(...shown), Math.max(...shown)];
  const to = highest > from ? highest : from + 1;
  const below = (bin: number): number =>
    bin === 0 ? 0 : bin === BINS ? pool.sorted.length : pool.countBelow(from + ((to - from) * bin) / BINS);
  const points = labelled(answers).map(({ row, label }) => ({
    score: Math.max(from, Math.min(to, pool.scores[row])),
    label,
  }));
  return {
    from,
    to,
    counts: Array.from({ length: BINS }, (_, bin) => below(bin + 1) - below(bin)),
    labelled: points.filter(({ score }) => !Number.isNaN(score)).slice(-MOST_LISTED),
  };
}
