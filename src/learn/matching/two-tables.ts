// Finds the pairs of two tables. Each pair must beat its rivals, the other pairs of its two records.

import { IntList } from '../../base/math/int-list.ts';
import { sigmoid } from '../../base/math/logistic.ts';
import { progressOf, type RecordPool } from '../../data/records/record-pool.ts';
import { type Links, pairQuestion } from '../../data/records/records.ts';
import { placeOf } from './candidates.ts';
import type { MatchBeliefs } from './match-learner.ts';
import type { Model } from './model.ts';
import { LINK_AT, type Outcome, type Pair, type Problem, type Solution, scoresOf, UNSEEN } from './solution.ts';
import type { Verdicts } from './verdicts.ts';

const ROUNDS = 4;
/** A pair that is known to match is a stronger rival than its score says. */
const SETTLED_BONUS = 3;
/** Greater odds would swallow their rivals' in rounding. */
const MOST_LOG_ODDS = 25;

/** Belief propagation: each record has one match or none, and `rivalry` softens that for a side that may have several. */
export class Pairing implements Solution {
  private readonly pool: RecordPool;
  private readonly score;
  /** The pairs of groups that are settled, each with the odds that it puts up against its rivals: 0 if it is no match. */
  private readonly settled = new Map<number, number>();
  private readonly closed = new Set<number>();
  /** For each side and candidate, its odds with the rivals on the other side allowed for. */
  private readonly bids: Float64Array[];
  /** For each group, the sum of the bids for it. */
  private readonly totals: Float64Array;
  /** For each candidate. A settled one has minus infinity. */
  readonly logits: Float32Array;

  constructor(
    private readonly problem: Problem,
    readonly model: Model,
    private readonly verdicts: Verdicts,
  ) {
    const { pool, pairs, comparisons, options } = problem;
    const { firsts, seconds } = pairs;
    this.pool = pool;
    this.score = comparisons.scorer(model.weights);
    const scores = scoresOf(pairs, this.score, progressOf(options.onProgress, 'Comparing pairs', firsts.length));
    const fixed = this.settle(scores);
    const odds = Float64Array.from(scores, (score) => Math.exp(Math.min(score, MOST_LOG_ODDS)));
    const ends = [firsts, seconds];
    const totals = fixed.slice();
    const bids = ends.map(() => new Float64Array(odds.length));
    for (let step = 0; step < 2 * ROUNDS; step++) {
      const side = step % 2;
      const [own, far, bid, farBid] = [ends[side], ends[1 - side], bids[side], bids[1 - side]];
      const rivalry = model.rivalry[1 - side];
      const [from, to] = side === 0 ? [0, pool.leftGroupCount] : [pool.leftGroupCount, pool.groupCount];
      totals.set(fixed.subarray(from, to), from);
      for (let at = 0; at < odds.length; at++) {
        bid[at] = odds[at] * Math.exp(-rivalry * Math.log(1 + totals[far[at]] - farBid[at]));
        totals[own[at]] += bid[at];
      }
    }
    this.bids = bids;
    this.totals = totals;
    this.logits = scores.map((score, at) => score - this.priceOf(this.rivalsOf(firsts[at], seconds[at], at)));
  }

  /** For each side, the log odds that a pair would lose to its rivals if no record had two matches. */
  rivalsOf(one: number, other: number, at = placeOf(this.problem.pairs, one, other)): number[] {
    const own = at !== undefined && this.bids[0][at] > 0 ? 0 : (this.settled.get(this.keyOf(one, other)) ?? 0);
    return [one, other].map((group, side) =>
      Math.log1p(Math.max(0, this.totals[group] - own - (at === undefined ? 0 : this.bids[side][at]))),
    );
  }

  logitOf(one: number, other: number): number {
    return this.score(one, other) - this.priceOf(this.rivalsOf(one, other));
  }

  *questions(): Iterable<Pair> {
    const { logits } = this;
    const { firsts, seconds } = this.problem.pairs;
    // One band at a time, since the first is nearly always enough and sorting all would be slow.
    for (const [from, to] of [
      [0, 1],
      [1, 3],
      [3, Infinity],
    ]) {
      const places: number[] = [];
      logits.forEach((logit, at) => {
        if (Math.abs(logit) >= from && Math.abs(logit) < to) places.push(at);
      });
      places.sort((a, b) => Math.abs(logits[a]) - Math.abs(logits[b]));
      for (const at of places) yield [firsts[at], seconds[at]];
    }
  }

  outcome(): Outcome {
    const { links, unmet } = this.links();
    return {
      links,
      unmet,
      chanceOf: (one: number, other: number) => this.chanceOf(one, other),
      beliefs: () => this.beliefs(links),
    };
  }

  private keyOf(one: number, other: number): number {
    return pairQuestion(this.pool.groupCount, one, other);
  }

  private priceOf([left, right]: readonly number[]): number {
    return this.model.rivalry[0] * left + this.model.rivalry[1] * right;
  }

  /** Pairs of groups that are the same because the answers say so, or because they are equal. */
  private sameGroups(): Pair[] {
    const { twins, groupOfRow } = this.pool;
    const said = this.verdicts.same.map(([one, other]): Pair => [groupOfRow[one], groupOfRow[other]]);
    return [...twins, ...said.filter((pair) => !pair.some((group) => this.pool.isBlankGroup(group)))];
  }

  /** Takes what is settled out of the scores, and gives each group's sum of settled odds. */
  private settle(scores: Float32Array): Float64Array {
    const { pool, settled, closed, verdicts } = this;
    const { pairs } = this.problem;
    const fixed = new Float64Array(pool.groupCount);
    const settle = (one: number, other: number, isSame: boolean): void => {
      const at = placeOf(pairs, one, other);
      if (settled.has(this.keyOf(one, other))) return;
      const odds = isSame
        ? Math.exp(Math.min(MOST_LOG_ODDS, Math.max(0, at === undefined ? 0 : scores[at]) + SETTLED_BONUS))
        : 0;
      settled.set(this.keyOf(one, other), odds);
      fixed[one] += odds;
      fixed[other] += odds;
      if (at !== undefined) scores[at] = -Infinity;
    };
    for (const [one, other] of this.sameGroups()) settle(one, other, true);
    for (const [one, other] of verdicts.different) settle(pool.groupOfRow[one], pool.groupOfRow[other], false);
    for (const row of verdicts.reviewed.keys()) closed.add(pool.groupOfRow[row]);
    if (this.problem.options.oneToOne) {
      for (const row of verdicts.same.flat())
        if (pool.sizeOf(pool.groupOfRow[row]) === 1) closed.add(pool.groupOfRow[row]);
    }
    for (let at = 0; at < scores.length && closed.size > 0; at++) {
      if (closed.has(pairs.firsts[at]) || closed.has(pairs.seconds[at])) scores[at] = -Infinity;
    }
    return fixed;
  }

  private links(): Pick<Outcome, 'links' | 'unmet'> {
    const { pool, verdicts, logits } = this;
    const { pairs, options } = this.problem;
    const [links, isTaken] = [new IntList(), new Uint8Array(pool.records.rowCount)];
    const link = (one: number, other: number): void => {
      if (options.oneToOne && isTaken[one] + isTaken[other] > 0) return;
      isTaken[one] = isTaken[other] = 1;
      links.push(one);
      links.push(other);
    };
    const linkGroups = (first: number, second: number): void => {
      const others = pool.rowsOf(second);
      let start = 0;
      for (const one of pool.rowsOf(first)) {
        while (options.oneToOne && isTaken[others[start]]) start++;
        for (let at = start; at < others.length && !(options.oneToOne && isTaken[one]); at++) {
          if (verdicts.of(one, others[at]) === undefined) link(one, others[at]);
        }
      }
    };
    for (const [one, other] of verdicts.same) link(one, other);
    const unmet = verdicts.same.length - links.length / 2;
    for (const pair of new Map(this.sameGroups().map((pair) => [this.keyOf(...pair), pair])).values())
      linkGroups(...pair);
    const likely: number[] = [];
    for (let at = 0; at < logits.length; at++) if (logits[at] > LINK_AT) likely.push(at);
    for (const at of likely.sort((a, b) => logits[b] - logits[a])) linkGroups(pairs.firsts[at], pairs.seconds[at]);
    return { links: links.view().slice(), unmet };
  }

  private chanceOf(one: number, other: number): number {
    const { groupOfRow, leftGroupCount } = this.pool;
    const [first, second] = [groupOfRow[Math.min(one, other)], groupOfRow[Math.max(one, other)]];
    const said = this.verdicts.of(one, other);
    if (said !== undefined) return Number(said);
    if (first >= leftGroupCount || second < leftGroupCount || this.pool.isBlank(one) || this.pool.isBlank(other))
      return 0;
    const odds =
      this.settled.get(this.keyOf(first, second)) ??
      (this.closed.has(first) || this.closed.has(second) ? 0 : undefined);
    return odds === undefined ? sigmoid(this.logitOf(first, second)) : odds > 0 ? 0.999 : 0.001;
  }

  private beliefs(links: Links): MatchBeliefs {
    const { pool, logits } = this;
    const { rowCount } = pool.records;
    const { firsts, seconds } = this.problem.pairs;
    const [counts, found, missed] = [
      new Int32Array(rowCount),
      new Float32Array(rowCount),
      new Float32Array(pool.groupCount),
    ];
    for (let at = 0; at < links.length; at += 2) {
      const chance = this.chanceOf(links[at], links[at + 1]);
      for (const row of [links[at], links[at + 1]]) {
        counts[row]++;
        found[row] += chance;
      }
    }
    logits.forEach((logit, at) => {
      if (logit > LINK_AT) return;
      missed[firsts[at]] += sigmoid(logit) * pool.sizeOf(seconds[at]);
      missed[seconds[at]] += sigmoid(logit) * pool.sizeOf(firsts[at]);
    });
    return {
      falseShares: found.map((expected, row) => (counts[row] === 0 ? 0 : 1 - expected / counts[row])),
      missedShares: found.map((expected, row) => {
        if (pool.isBlank(row) || this.verdicts.reviewed.has(row)) return 0;
        const lost = missed[pool.groupOfRow[row]] + UNSEEN * Math.max(0, 1 - expected);
        return lost / Math.max(1, lost + expected);
      }),
    };
  }
}
