// Answers a learner's questions from a task's true pairs, and scores the result.

import { UnionFind } from '../../src/base/math/union-find.ts';
import { type Links, pairAsked, pairQuestion, type Records } from '../../src/data/records/records.ts';
import type { MatchEvidence, MatchLearner } from '../../src/learn/matching/match-learner.ts';
import type { Row } from '../data/task.ts';

export interface Task {
  readonly records: Records;
  /** The true pairs, as `pairQuestion` numbers them. */
  readonly truth: ReadonlySet<number>;
}

export function recordsOf(left: readonly string[][], right?: readonly string[][]): Records {
  const rows = right === undefined ? left : [...left, ...right];
  return { rowCount: rows.length, leftCount: right && left.length, width: rows[0].length, cellsOf: (row) => rows[row] };
}

/** Each record has an `id`, by which the true pairs name it. */
export function matchingTask(tables: readonly Row[][], pairs: readonly string[][]): Task {
  const rows = new Map(tables.flat().map(({ id }, row) => [id, row]));
  const [left, right] = tables.map((table) => table.map(({ id: _, ...cells }) => Object.values(cells)));
  const truth = pairs.map(([one, other]) => pairQuestion(rows.size, Number(rows.get(one)), Number(rows.get(other))));
  return { records: recordsOf(left, right), truth: new Set(truth) };
}

/** Every pair that the links call the same, as `pairQuestion` numbers it. */
export function calledPairs({ rowCount, leftCount }: Records, links: Links): number[] {
  const pairs = Array.from({ length: links.length / 2 }, (_, at) => [links[2 * at], links[2 * at + 1]]);
  if (leftCount !== undefined) return pairs.map(([one, other]) => pairQuestion(rowCount, one, other));
  const sets = new UnionFind(rowCount);
  for (const [one, other] of pairs) sets.join(one, other);
  const [members, called] = [new Map<number, number[]>(), [] as number[]];
  sets.roots().forEach((root, row) => {
    const earlier = members.get(root) ?? [];
    for (const other of earlier) called.push(pairQuestion(rowCount, row, other));
    earlier.push(row);
    members.set(root, earlier);
  });
  return called;
}

/** Pairwise F1, in points. */
export function f1Of({ records, truth }: Task, links: Links): number {
  const called = calledPairs(records, links);
  return (200 * called.filter((pair) => truth.has(pair)).length) / (called.length + truth.size);
}

/** Goes on asking, one pair at a time, until there are `budget` answers or no questions. */
export function interview(task: Task, learner: MatchLearner, budget: number, from?: MatchEvidence): MatchEvidence {
  let evidence = from ?? { pairs: [], reviews: [] };
  while (evidence.pairs.length < budget) {
    const [request] = learner.next(evidence, 1);
    if (request === undefined) break;
    const rows = pairAsked(task.records.rowCount, request.row) as [number, number];
    evidence = { ...evidence, pairs: [...evidence.pairs, { rows, isSame: task.truth.has(request.row) }] };
  }
  return evidence;
}
