import type { Row, Task } from '../data/task.ts';

/** The first line is the header. */
export type Table = readonly (readonly string[])[];

export interface Bench {
  rows(task: Task, table?: string): Row[];
  /** Those of a suite's tasks or cases that `--only` leaves. */
  chosen<Named extends { readonly name: string }>(all: readonly Named[]): Named[];
  /** The seeds of so many runs, unless `--runs` gives another count. */
  seeds(usual: number): number[];
  /** Shows a line as soon as it is measured, and gives it back. */
  shown<Line extends readonly string[]>(line: Line): Line;
}

/** Gives its tables under the names that mark their places in the docs. */
export type Suite = (bench: Bench) => Promise<Record<string, Table>>;

/** Runs one piece of work after another, so that they do not compete for the processor. */
export async function inTurn<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) results.push(await work(item));
  return results;
}
