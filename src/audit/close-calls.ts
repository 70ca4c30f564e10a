// A rule's errors crowd among its close calls. Drawing those more often, and counting each less, steadies an audit.
import type { PoolPredictions } from '../dataset/pool-predictions.ts';
import type { AttemptRecord } from '../journal/record.ts';

/** More of either would cost a flawless rule more than it saves a good one. */
const CLOSE_CALLS = { share: 0.08, mostShare: 0.16, weight: 3 };

/** Undefined if too many rows tie for the least margin. */
export function closeCallsOf({ marginOf, coverage: { rows } }: PoolPredictions): AttemptRecord['closeCalls'] {
  const margins = new Float64Array(rows).map((_, row) => marginOf(row)).sort();
  const [wanted, tooWide] = [CLOSE_CALLS.share, CLOSE_CALLS.mostShare].map(
    (share) => margins[Math.floor(share * rows)],
  );
  const margin = margins.findLast((other) => other <= wanted && other < tooWide);
  return margin === undefined ? undefined : { margin, weight: CLOSE_CALLS.weight };
}
