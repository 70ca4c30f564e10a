// Chooses the bands of close calls to walk through, from a learner's beliefs. A poor choice costs labels or rows, and never validity.

import type { Dataset } from '../dataset/dataset.ts';
import { evenRows } from '../dataset/even-rows.ts';
import { predictPool } from '../dataset/pool-predictions.ts';
import type { Outlook } from '../learner/outlook.ts';
import { drawsToGain } from './betting.ts';
import { type Candidates, MIXTURE_NATS } from './choose-candidates.ts';

/** The widest band keeps at least the first share of the rows, and each later one adds the second. */
const KEPT = { least: 0.02, step: 0.02 };

/** One early failure ends the walk, so it starts where the believed errors are at most this share of those allowed. */
const SAFE_STRAIN = 0.1;

export interface Bands extends Candidates {
  /** The share of the rows that the narrowest band which is believed to meet the target keeps. */
  readonly hopedShare: number;
}

export function chooseBands(outlook: Outlook, dataset: Dataset, target: number, delta: number): Bands {
  const { rule, classes } = outlook;
  const { classOf, keeps, marginOf } = predictPool(rule, dataset);
  const sample = evenRows(dataset);
  const rows = sample.filter(keeps).sort((left, right) => marginOf(right) - marginOf(left));
  const bands: { margin: number; kept: number; errorRate: number }[] = [];
  let errors = 0;
  rows.forEach((row, at) => {
    errors += 1 - outlook.chancesOf(row)[classes.indexOf(classOf(row) as string)];
    const [isLast, kept] = [at === rows.length - 1, (at + 1) / sample.length];
    const isDue = kept >= Math.max(KEPT.least, (bands.at(-1)?.kept ?? 0) + KEPT.step);
    if (!isLast && !(isDue && marginOf(rows[at + 1]) < marginOf(row) && Number.isFinite(marginOf(row)))) return;
    const margin = rule.kind === 'tokens' ? marginOf(row) : Number(marginOf(row).toPrecision(3));
    bands.push({ margin: isLast ? 0 : margin, kept, errorRate: errors / (at + 1) });
  });
  const lastWithin = (strain: number): number =>
    bands.findLastIndex(({ errorRate }) => errorRate <= strain * (1 - target));
  const safe = Math.max(0, lastWithin(SAFE_STRAIN));
  // One common input that a token rule is sure of and has wrong can spoil a band, so its walk has a wider one to fall back on.
  const walk = bands.filter((_, at) => at >= safe || (at === 0 && rule.kind === 'tokens'));
  return {
    rule,
    settings: walk.length > 0 ? [...new Set(walk.map(({ margin }) => margin))] : undefined,
    hopedShare: bands[lastWithin(1)]?.kept ?? 0,
    // The surest rows are worth a try whatever is believed of them.
    costWith: (factor) =>
      drawsToGain(
        MIXTURE_NATS - Math.log(delta),
        1 - factor * Math.min(walk[0]?.errorRate ?? 1, (1 - target) / 2),
        target,
      ),
  };
}
