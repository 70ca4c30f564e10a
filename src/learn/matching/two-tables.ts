// Finds the pairs of two tables. Each pair must beat its rivals, the other pairs of its two records.

import { IntList } from '../../base/math/int-list.ts';
import { sigmoid } from '../../base/math/logistic.ts';
import { PairTable } from '../../base/math/pair-table.ts';
import { progressOf } from '../../data/records/record-pool.ts';
import { pairQuestion } from '../../data/records/records.ts';
import type { Score } from './comparisons.ts';
import { type Solver, scoresOf } from './solution.ts';

const ROUNDS = 6;
const CERTAIN = 20;

export const solveTwoTables: Solver = ({ pool, options, comparisons, pairs }, { weights, rivalry }, evidence) => {
  const { groupCount, groupOfRow } = pool;
  const { rowCount } = pool.records;
  const score = comparisons.scorer(weights);
  const scores = scoresOf(pairs, score, progressOf(options.onProgress, 'Comparing pairs', pairs.firsts.length));
  const { firsts, seconds } = pairs;
  const said = new Map<number, boolean>();
  const saidGroups = new Map<number, boolean>();
  for (const { rows, isSame } of evidence.pairs) {
    if (isSame === undefined) continue;
    said.set(pairQuestion(rowCount, ...rows), isSame);
    saidGroups.set(pairQuestion(groupCount, groupOfRow[rows[0]], groupOfRow[rows[1]]), isSame);
  }
  for (let at = 0; at < pool.twins.length; at += 2)
    saidGroups.set(pairQuestion(groupCount, pool.twins[at], pool.twins[at + 1]), true);
  const table = new PairTable();
  const known = new Uint8Array(scores.length);
  const clamped = scores.map((s, at) => {
    table.add(firsts[at], seconds[at]);
    const isSame = saidGroups.get(pairQuestion(groupCount, firsts[at], seconds[at]));
    known[at] = Number(isSame !== undefined);
    return isSame === undefined ? s : isSame ? s + 6 : -CERTAIN;
  });
  const totals = new Float64Array(groupCount);
  const [toLeft, toRight] = [new Float64Array(scores.length), new Float64Array(scores.length)];
  const odds = Float64Array.from(clamped, (s) => Math.exp(Math.min(25, s)));
  for (let round = 0; round < ROUNDS; round++) {
    for (let at = 0; at < odds.length; at++)
      toLeft[at] = odds[at] / (1 + totals[seconds[at]] - toRight[at]) ** rivalry[1];
    totals.fill(0, 0, pool.leftGroupCount);
    for (let at = 0; at < odds.length; at++) totals[firsts[at]] += toLeft[at];
    for (let at = 0; at < odds.length; at++)
      toRight[at] = odds[at] / (1 + totals[firsts[at]] - toLeft[at]) ** rivalry[0];
    totals.fill(0, pool.leftGroupCount);
    for (let at = 0; at < odds.length; at++) totals[seconds[at]] += toRight[at];
  }
  const logitOf: Score = (one, other) => {
    const at = table.find(one, other);
    const [l, r] = at === undefined ? [0, 0] : [toLeft[at], toRight[at]];
    return score(one, other) - rivalry[0] * Math.log1p(totals[one] - l) - rivalry[1] * Math.log1p(totals[other] - r);
  };
  const logits = scores.map((_, at) => logitOf(firsts[at], seconds[at]));
  function* questions(): Iterable<readonly [number, number]> {
    const order = [...logits.keys()]
      .filter((at) => !known[at])
      .sort((a, b) => Math.abs(logits[a]) - Math.abs(logits[b]));
    for (const at of order) yield [firsts[at], seconds[at]];
  }
  function outcome() {
    const links = new IntList();
    for (let at = 0; at < logits.length; at++) {
      if (known[at] ? clamped[at] === -CERTAIN : logits[at] <= 0) continue;
      for (const one of pool.rowsOf(firsts[at]))
        for (const other of pool.rowsOf(seconds[at])) {
          if (said.get(pairQuestion(rowCount, one, other)) !== false) {
            links.push(one);
            links.push(other);
          }
        }
    }
    const empty = new Float32Array(groupOfRow.length);
    return {
      links: links.view().slice(),
      chanceOf: (one: number, other: number) =>
        sigmoid(logitOf(groupOfRow[Math.min(one, other)], groupOfRow[Math.max(one, other)])),
      beliefs: () => ({ falseShares: empty, missedShares: empty }),
    };
  }
  return { logitOf, questions, outcome };
};
