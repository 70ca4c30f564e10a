// Reads a matching task, answers a learner's questions from its true pairs, and scores the result.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { UnionFind } from '../../src/base/math/union-find.ts';
import { type Links, pairAsked, pairQuestion, type Records } from '../../src/data/records/records.ts';
import type { MatchEvidence, MatchLearner } from '../../src/learn/matching/match-learner.ts';

export interface Task {
  readonly records: Records;
  /** The true pairs, as `pairQuestion` numbers them. */
  readonly truth: ReadonlySet<number>;
}

export function recordsOf(left: readonly string[][], right?: readonly string[][]): Records {
  const rows = right === undefined ? left : [...left, ...right];
  return { rowCount: rows.length, leftCount: right && left.length, width: rows[0].length, cellsOf: (row) => rows[row] };
}

/** The folder holds `left.csv`, perhaps `right.csv`, and `matches.csv`. The first column of a table is its id. */
export function readTask(folder: string): Task {
  const read = (name: string) =>
    Papa.parse<string[]>(readFileSync(join(folder, name), 'utf8'), { delimiter: ',', skipEmptyLines: true }).data.slice(
      1,
    );
  const tables = ['left.csv', 'right.csv'].filter((name) => existsSync(join(folder, name))).map(read);
  const rows = new Map(tables.flat().map(([id], row) => [id, row]));
  const [left, right] = tables.map((table) => table.map((cells) => cells.slice(1)));
  const truth = read('matches.csv').map(([one, other]) =>
    pairQuestion(rows.size, Number(rows.get(one)), Number(rows.get(other))),
  );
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
