// Finds the clusters of one table.

import { IntList } from '../../base/math/int-list.ts';
import { sigmoid } from '../../base/math/logistic.ts';
import { progressOf } from '../../data/records/record-pool.ts';
import type { Score } from './comparisons.ts';
import { type Join, JoinTree } from './join-tree.ts';
import { Partition } from './partition.ts';
import { type Solver, scoresOf } from './solution.ts';

/** The tree goes on below the cut, to find the joins that are worth a question. */
const DEPTH = 4;

export const solveOneTable: Solver = ({ pool, options, comparisons, pairs }, { weights, joinAt }, evidence) => {
  const { groupCount, groupOfRow } = pool;
  const { onProgress, earlierClusters } = options;
  const score = comparisons.scorer(weights);
  const scores = scoresOf(pairs, score, progressOf(onProgress, 'Comparing pairs', pairs.firsts.length));
  const sizes = new Int32Array(groupCount).map((_, group) => pool.sizeOf(group));
  const tree = new JoinTree(pairs, scores, score, sizes, joinAt - DEPTH);
  const logitOf: Score = (one, other) =>
    (tree.joinOf(one, other)?.height ?? Math.min(score(one, other), joinAt - DEPTH)) - joinAt;

  function* questions(): Iterable<readonly [number, number]> {
    const known = new Partition(pool, evidence, earlierClusters);
    const worth = ({ height, pairCount }: Join) => pairCount ** 0.5 * sigmoid(-Math.abs(height - joinAt) * 1);
    const settled = new Set(evidence.pairs.map(({ rows }) => tree.joinOf(groupOfRow[rows[0]], groupOfRow[rows[1]])));
    const ranked = tree.joins
      .map((join) => ({ join, worth: settled.has(join) ? 0 : worth(join) }))
      .sort((a, b) => b.worth - a.worth);
    for (const { join } of ranked) {
      const [one, other] = join.samples.map((sample) => centreOf(sample, score));
      if (known.isOpen(one, other)) yield [one, other];
    }
  }

  function outcome() {
    const partition = new Partition(pool, evidence, earlierClusters);
    for (const { ends, height } of tree.joins) if (height > joinAt) partition.join(...ends);
    const links = new IntList();
    const firstRows = new Map<number, number>();
    for (let row = 0; row < groupOfRow.length; row++) {
      const node = partition.nodeOf(row);
      if (node < groupCount && pool.isBlank(row)) continue;
      const root = partition.rootOf(node);
      const first = firstRows.get(root);
      if (first === undefined) firstRows.set(root, row);
      else for (const end of [first, row]) links.push(end);
    }
    const empty = new Float32Array(groupOfRow.length);
    return {
      links: links.view().slice(),
      chanceOf: (one: number, other: number) =>
        groupOfRow[one] === groupOfRow[other] ? 1 : sigmoid(logitOf(groupOfRow[one], groupOfRow[other])),
      beliefs: () => ({ falseShares: empty, missedShares: empty }),
    };
  }

  return { logitOf, questions, outcome };
};

/** An answer about a stray member would join or part the wrong clusters. */
function centreOf(sample: readonly number[], score: Score): number {
  const totals = sample.map((one) =>
    sample.reduce((total, other) => total + (one === other ? 0 : score(one, other)), 0),
  );
  return sample[totals.indexOf(Math.max(...totals))];
}
