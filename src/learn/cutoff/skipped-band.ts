// A source may be unsure of a whole band of scores. Asking there again teaches nothing, but its edges can be found.
import type { ScorePool } from '../../data/dataset/score-pool.ts';
import type { Observation } from './curve.ts';
import type { OpenRows } from './open-rows.ts';
import { stretchesBetween } from './ranks.ts';

/** So many skips with no label between them steer the questions, and twice as many are reported. */
const FEWEST_SKIPS = 3;

export interface SkippedBand {
  /** The ranks from `start` up to `end` lie between two neighbouring labels. */
  readonly start: number;
  readonly end: number;
  /** The skipped ranks among them, ascending. */
  readonly skips: readonly number[];
}

/** `observations` and `skips` ascend by rank. */
export function skippedBands(
  pool: ScorePool,
  observations: readonly Observation[],
  skips: readonly number[],
): SkippedBand[] {
  const bands: SkippedBand[] = [];
  let next = 0;
  for (const { start, end } of stretchesBetween(pool, observations)) {
    const inside: number[] = [];
    for (; skips[next] < end; next++) if (skips[next] >= start) inside.push(skips[next]);
    if (inside.length >= FEWEST_SKIPS) bands.push({ start, end, skips: inside });
  }
  return bands;
}

/**
 * What to ask instead of a rank in the band: the middle of its widest stretch with no question. Those between two skips
 * count for less with every skip, and not for nothing, since a few skips may be chance.
 */
export function avoiding({ start, end, skips }: SkippedBand, open: OpenRows, size: number): number | undefined {
  const edges = [start - 1, ...skips, end];
  const stretches = edges.slice(1).map((to, at) => {
    const isOuter = at === 0 || at === skips.length;
    return { from: edges[at] + 1, to, width: (to - edges[at] - 1) / (isOuter ? 1 : skips.length ** 2) };
  });
  const inside = stretches.filter(({ width }) => width >= 1).sort((one, other) => other.width - one.width);
  const outside = [
    { from: 0, to: start },
    { from: end, to: size },
  ];
  const choices = [...inside, ...(open.count % 2 === 0 ? outside : outside.reverse())];
  return choices.map(({ from, to }) => open.middleOf(from, to)).find((rank) => rank !== undefined);
}

export function bandWarnings({ sorted }: ScorePool, bands: readonly SkippedBand[]): string[] {
  return bands
    .filter(({ skips }) => skips.length >= 2 * FEWEST_SKIPS)
    .map(
      ({ skips }) =>
        `The source skipped all ${skips.length} rows that it was asked with a score from ${sorted[skips[0]]} to ` +
        `${sorted[skips[skips.length - 1]]}. No label shows the class in that band, and more questions will not.`,
    );
}
