import { sum } from '../../src/base/math/dense.ts';
import { wholeNumber } from '../../src/base/wording.ts';
import type { Task } from '../data/task.ts';

export const mean = (values: readonly number[]): number => sum(values) / values.length;

export const geometricMean = (values: readonly number[]): number => Math.exp(mean(values.map(Math.log)));

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const percent = (share: number, digits: number = 1): string => `${(100 * share).toFixed(digits)}%`;

export const whole = (value: number): string => wholeNumber(Math.round(value));

export const outOf = (outcomes: readonly boolean[]): string =>
  `${outcomes.filter(Boolean).length} of ${outcomes.length}`;

/** A task's line of a table, with fewlabel's errors or labels over the peer's. */
export interface Compared {
  readonly task: Task;
  readonly ratio: number;
}

/** The cells of a line in the README: the count of some ratios, and their mean, best and worst. */
export function ratiosHeadline(what: string, peer: string, ratios: readonly number[]): string[] {
  const figures = [geometricMean(ratios), Math.min(...ratios), Math.max(...ratios)];
  return [what, peer, String(ratios.length), ...figures.map((ratio) => ratio.toFixed(2))];
}

/** The same, for the tasks that had no part in tuning. */
export const headline = (what: string, peer: string, lines: readonly Compared[]): string[] =>
  ratiosHeadline(
    what,
    peer,
    lines.filter(({ task }) => task.tuning === 'None').map(({ ratio }) => ratio),
  );
