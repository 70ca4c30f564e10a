import type { CleanGap } from './clean-gap.ts';
import type { Posterior, Prior } from './posterior.ts';
import { distinctAscending, firstRankWhere } from './ranks.ts';

/** The first `cut` ranks get one class and the rest the other. A constant has a cut of 0 or of the pool's size. */
export interface Split {
  readonly cut: number;
  readonly yesAbove: boolean;
}

const EDGES_PER_SCALE = 32;
/** A chance this close to ½ is a tie, and gives "no" whichever way the scores run. */
const TIE = 1e-7;

/** The split with the fewest errors on the pool that the posterior expects. Labels that leave a clean gap are all obeyed. */
export function bestSplit(prior: Prior, posterior: Posterior, gap: CleanGap | undefined): Split {
  const leans = new Map<number, number>();
  const lean = (rank: number): number => {
    const value = leans.get(rank) ?? posterior.chanceAt(rank) - 0.5 - TIE;
    leans.set(rank, value);
    return value;
  };
  const gapEnds = gap ? [gap.start, gap.end] : [];
  const edges = withCrossings(distinctAscending([...prior.edges(EDGES_PER_SCALE), ...gapEnds]), lean);
  // For each edge, this is half the expected count of "yes" less that of "no" among the rows before it.
  const leads = [0];
  for (let at = 1; at < edges.length; at++) {
    const [start, last] = [edges[at - 1], edges[at] - 1];
    const middle = (start + last) / 2;
    const middleLean = Number.isInteger(middle) ? lean(middle) : (lean(middle - 0.5) + lean(middle + 0.5)) / 2;
    const mean = (lean(start) + 4 * middleLean + lean(last)) / 6;
    leads.push(leads[at - 1] + mean * (last + 1 - start));
  }
  const whole = leads[leads.length - 1];
  const gains = leads.map((lead, at) => {
    const yesAboveGain = whole - 2 * lead;
    if (gap === undefined) return Math.abs(yesAboveGain);
    if (edges[at] < gap.start || edges[at] > gap.end) return -Infinity;
    return gap.yesAbove ? yesAboveGain : -yesAboveGain;
  });
  const best = gains.indexOf(Math.max(...gains));
  return { cut: edges[best], yesAbove: gap?.yesAbove ?? whole - 2 * leads[best] > 0 };
}

/** Adds the exact gaps at which the likelier class changes, since the best cut is one of them. */
function withCrossings(edges: readonly number[], lean: (rank: number) => number): number[] {
  const crossings = edges.slice(1).flatMap((end, at) => {
    const startsYes = lean(edges[at]) > 0;
    const differs = (rank: number): boolean => lean(rank) > 0 !== startsYes;
    return differs(end - 1) ? [firstRankWhere(edges[at], end, differs)] : [];
  });
  return distinctAscending([...edges, ...crossings]);
}
