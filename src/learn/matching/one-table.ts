// Finds the clusters of one table, by cutting the tree of joins.

import { IntList } from '../../base/math/int-list.ts';
import { sigmoid } from '../../base/math/logistic.ts';
import { PairTable } from '../../base/math/pair-table.ts';
import { columnsOf, transpose } from '../../base/math/sparse.ts';
import { progressOf } from '../../data/records/record-pool.ts';
import type { Score } from './comparisons.ts';
import { type Join, JoinTree } from './join-tree.ts';
import type { MatchBeliefs } from './match-learner.ts';
import { type Model, rounded } from './model.ts';
import { Partition } from './partition.ts';
import { fitWeights } from './regression.ts';
import {
  type Lesson,
  LINK_AT,
  type Outcome,
  type Pair,
  type Problem,
  type Solution,
  scoresOf,
  UNSEEN,
} from './solution.ts';
import type { Verdicts } from './verdicts.ts';

/** The tree goes on below the cut, to find the joins that are worth a question. */
const FLOOR = -3.5;

/** How far the answers are expected to move the cut, and its change with the size of the clusters. */
const [CUT_SPREAD, GROWTH_SPREAD] = [0.7, 0.5];
/** Large joins are asked about first, but not only they, since the answers also teach about the small ones. */
const SIZE_POWER = 0.3;
/** The log odds that are believed where an answer has overruled the tree. */
const OVERRULED = 1.5;
const SAMPLED_MATES = 8;

export class Clustering implements Solution {
  private readonly score: Score;
  private readonly scores: Float32Array;
  private readonly tree: JoinTree;

  constructor(
    private readonly problem: Problem,
    public model: Model,
    private readonly verdicts: Verdicts,
  ) {
    const { pool, pairs, comparisons, options } = problem;
    this.score = comparisons.scorer(model.weights);
    this.scores = scoresOf(pairs, this.score, progressOf(options.onProgress, 'Comparing pairs', pairs.firsts.length));
    const sizes = new Int32Array(pool.groupCount).map((_, group) => pool.sizeOf(group));
    const onStep = (done: number) => done % 2 ** 15 === 1 && options.onProgress?.('Forming clusters.');
    this.tree = new JoinTree(pairs, this.scores, this.score, sizes, FLOOR, onStep);
  }

  logitOf(one: number, other: number): number {
    const join = this.tree.joinOf(one, other);
    return join === undefined ? Math.min(this.score(one, other), FLOOR) - this.model.joinAt : this.marginOf(join);
  }

  private marginOf(join: Join): number {
    return join.height - this.model.joinAt + this.model.growth * join.size;
  }

  /** Moves the cut to where the answers put it, which may be higher or lower for large clusters. */
  fitCut(lessons: readonly Lesson[]): void {
    const examples = lessons.map(({ one, other, target }) => {
      const features = Float64Array.of(1, this.tree.joinOf(one, other)?.size ?? 1);
      return { features, offset: this.logitOf(one, other), target, weight: 1 };
    });
    const [shift, growth] = fitWeights(examples, Float64Array.of(CUT_SPREAD, GROWTH_SPREAD));
    this.model = rounded({ ...this.model, joinAt: this.model.joinAt - shift, growth: this.model.growth + growth });
  }

  *questions(): Iterable<Pair> {
    const { tree, verdicts } = this;
    const { pool, options } = this.problem;
    const known = new Partition(pool, verdicts, options.earlierClusters);
    const answered = new Set(
      [...verdicts.same, ...verdicts.different].map(([one, other]) =>
        tree.joinOf(pool.groupOfRow[one], pool.groupOfRow[other]),
      ),
    );
    const worthOf = (join: Join): number =>
      answered.has(join) ? 0 : join.pairCount ** SIZE_POWER * sigmoid(-Math.abs(this.marginOf(join)));
    const ranked = tree.joins.map((join) => ({ join, worth: worthOf(join) })).sort((a, b) => b.worth - a.worth);
    for (const { join } of ranked) {
      const [one, other] = join.samples.map((sample) => centreOf(sample, this.score));
      if (known.isOpenBetween(one, other)) yield [one, other];
    }
  }

  outcome(): Outcome {
    const { pool, options } = this.problem;
    const partition = new Partition(pool, this.verdicts, options.earlierClusters);
    for (const join of this.tree.joins) if (this.marginOf(join) > LINK_AT) partition.join(...join.ends);
    const clusters = partition.firstRows();
    const links = new IntList();
    clusters.forEach((first, row) => {
      if (first !== row) for (const end of [first, row]) links.push(end);
    });
    const known = new Partition(pool, this.verdicts, options.earlierClusters);
    const chanceOf = (one: number, other: number): number => {
      const [first, second] = [pool.groupOfRow[one], pool.groupOfRow[other]];
      const isTogether = clusters[one] === clusters[other];
      if (pool.isBlank(one) || pool.isBlank(other) || !known.isOpen(known.nodeOf(one), known.nodeOf(other)))
        return Number(isTogether);
      const logit = this.logitOf(first, second);
      return sigmoid(isTogether === logit > LINK_AT ? logit : isTogether ? OVERRULED : -OVERRULED);
    };
    const unmet = this.verdicts.same.filter(([one, other]) => clusters[one] !== clusters[other]).length;
    return { links: links.view().slice(), unmet, chanceOf, beliefs: () => this.beliefs(clusters, chanceOf) };
  }

  private beliefs(clusters: Int32Array, chanceOf: Score): MatchBeliefs {
    const { pool, pairs, options } = this.problem;
    const rowCount = clusters.length;
    const starts = new Int32Array(rowCount + 1).map((_, row) => row);
    const members = transpose({ rowCount, columnCount: rowCount, starts, columns: clusters });
    const sizeOf = (cluster: number): number => members.starts[cluster + 1] - members.starts[cluster];
    const [missed, seen] = [new Float32Array(rowCount), new PairTable()];
    const report = progressOf(options.onProgress, 'Weighing doubts', this.scores.length);
    this.scores.forEach((score, at) => {
      report(at);
      if (score < 2 * FLOOR) return;
      const rows = [pool.rowsOf(pairs.firsts[at])[0], pool.rowsOf(pairs.seconds[at])[0]];
      const [one, other] = [clusters[rows[0]], clusters[rows[1]]];
      const count = seen.size;
      if (one === other || seen.add(Math.min(one, other), Math.max(one, other)) < count) return;
      const share = chanceOf(rows[0], rows[1]) / (sizeOf(one) + sizeOf(other) - 1);
      missed[one] += share * sizeOf(other);
      missed[other] += share * sizeOf(one);
    });
    // The sample goes by the groups' numbers, so that the order of the rows does not change it.
    const samples = new Map<number, number[]>();
    const sampleOf = (cluster: number): number[] => {
      const rows = [...columnsOf(members, cluster)].sort((a, b) => pool.groupOfRow[a] - pool.groupOfRow[b]);
      const sample = rows.filter((_, at) => at % Math.ceil(rows.length / SAMPLED_MATES) === 0);
      if (rows.length > SAMPLED_MATES) samples.set(cluster, sample);
      return sample;
    };
    const falseShares = new Float32Array(rowCount).map((_, row) => {
      const cluster = clusters[row];
      if (sizeOf(cluster) === 1) return 0;
      const sample = (samples.get(cluster) ?? sampleOf(cluster)).filter((other) => other !== row);
      return sample.reduce((total, other) => total + 1 - chanceOf(row, other), 0) / sample.length;
    });
    const missedShares = new Float32Array(rowCount).map((_, row) =>
      pool.isBlank(row) || this.verdicts.reviewed.has(row) ? 0 : 1 - Math.exp(-missed[clusters[row]] - UNSEEN),
    );
    return { falseShares, missedShares };
  }
}

/** An answer about a stray member would join or part the wrong clusters. */
function centreOf(sample: readonly number[], score: Score): number {
  const totals = sample.map((one) =>
    sample.reduce((total, other) => total + (one === other ? 0 : score(one, other)), 0),
  );
  return sample[totals.indexOf(Math.max(...totals))];
}
