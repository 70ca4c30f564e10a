import type { Dataset } from '../../data/dataset/dataset.ts';
import type { Target } from '../../rule/certificate.ts';
import type { Labels } from '../audit/metric-test.ts';
import { levelOf } from '../audit/metrics.ts';

/** So many equal answers for one input are taken to speak for its other rows. */
const ENOUGH_ALIKE = 3;

/**
 * A learner asks about an input once. But an input that many rows share, such as a blank text, can by itself hold more errors
 * than a table may. This gives the unanswered rows of such inputs, unless their answers have all been alike.
 */
export function crowdedRows({ pool, rowCount, identities }: Dataset, answered: Labels, target: Target): number[] {
  if (target.metric !== 'accuracy') return [];
  const fewest = Math.max(2 * ENOUGH_ALIKE, (1 - levelOf(target)) * rowCount);
  const labelsOf = new Map<number, string[]>();
  for (const [row, label] of answered)
    if (label !== undefined && pool.sizeOf(pool.groupOf(row)) >= fewest)
      labelsOf.set(pool.groupOf(row), [...(labelsOf.get(pool.groupOf(row)) ?? []), label]);
  const hashes = identities.highs.items;
  const isUnsettled = (labels: readonly string[]): boolean => labels.length < ENOUGH_ALIKE || new Set(labels).size > 1;
  return [...labelsOf]
    .flatMap(([group, labels]) => (isUnsettled(labels) ? Array.from(pool.rowsOf(group)) : []))
    .filter((row) => row < rowCount && !answered.has(row))
    .sort((left, right) => hashes[left] - hashes[right] || left - right);
}
