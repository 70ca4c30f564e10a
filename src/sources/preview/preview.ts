import type { Dataset } from '../../dataset/dataset.ts';
import type { ScorePool } from '../../dataset/score-pool.ts';
import { type Assessment, assess } from '../../interview/result.ts';
import { type Evidence, type Learned, labelled } from '../../learner/learner.ts';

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
}

const BINS = 48;
const TAIL = 0.002;
const MOST_LISTED = 500;

export function previewOf(learned: Learned, dataset: Dataset, evidence: Evidence): Preview {
  const assessment = assess(learned, dataset, evidence, new Set());
  const { pool } = dataset;
  return {
    ...assessment,
    contradictions: assessment.contradictions.slice(0, MOST_LISTED),
    doubts: assessment.doubts.slice(0, MOST_LISTED),
    histogram: pool.kind === 'cutoff' ? histogramOf(pool, evidence, learned) : undefined,
  };
}

function histogramOf(pool: ScorePool, { answers }: Evidence, { rule }: Learned): Histogram {
  const finite = pool.sorted.subarray(pool.countAtMost(-Infinity), pool.countBelow(Infinity));
  const tail = Math.floor(TAIL * finite.length);
  const cut = rule.kind === 'cutoff' && rule.above !== rule.below ? [rule.cutoff] : [];
  const from = Math.min(finite[tail] ?? 0, ...cut);
  const highest = Math.max(finite[finite.length - 1 - tail] ?? 0, ...cut);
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
