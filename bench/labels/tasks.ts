import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';

export type Kind = 'tokens' | 'scores';
export type Mode = 'active' | 'passive';

/** A fully labelled table. */
export interface Task {
  readonly columns: readonly string[];
  readonly cells: readonly string[][];
  readonly labels: readonly string[];
}

export const PROTOCOLS = {
  tokens: { budgets: [25, 50, 100, 200], runs: 5, stride: 200, cushion: 0.005, peer: 'lsa-logistic' },
  scores: { budgets: [10, 20, 40, 80, 160], runs: 40, stride: 163, cushion: 0.001, peer: 'logistic' },
} as const;

const MAX_ROWS = 20_000;

/** Reads a CSV file whose last column is the label. */
export function readTask(path: string): Task {
  const [header, ...rows] = Papa.parse<string[]>(readFileSync(path, 'utf8'), { skipEmptyLines: true }).data;
  const kept = rows.slice(0, MAX_ROWS);
  return {
    columns: header.slice(0, -1),
    cells: kept.map((row) => row.slice(0, -1)),
    labels: kept.map((row) => row[header.length - 1]),
  };
}

type PeerResults = Record<Mode, Record<string, number[]>>;

/** The peer's result at each budget, by task. */
export function readPeerResults(folder: string, kind: Kind, mode: Mode): Map<string, number[]> {
  const tasks: Record<string, PeerResults> = JSON.parse(readFileSync(join(folder, 'baselines.json'), 'utf8'))[kind];
  const { peer } = PROTOCOLS[kind];
  // On scores the peer's questions can be worse than random rows, and it is given the better of the two.
  const best = (results: PeerResults): number[] =>
    results[mode][peer].map((value, at) => (kind === 'scores' ? Math.min(value, results.passive[peer][at]) : value));
  return new Map(Object.entries(tasks).map(([name, results]) => [name, best(results)]));
}
