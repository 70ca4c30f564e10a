// The beliefs that steer a run are too sure of themselves on hard tables. A labelled table shows them to a person, so there
// they are tempered until they are as sure as held-out answers warrant. That keeps their order.

import { sum } from '../base/math/dense.ts';
import { logitOf, sigmoid } from '../base/math/logistic.ts';
import { firstWhere } from '../base/math/order.ts';
import type { Review } from '../certify/planning/review.ts';
import { evenRows } from '../data/dataset/even-rows.ts';
import type { Learned } from '../learn/learner.ts';
import { drawnFromAll } from './learned-result.ts';
import type { Learning } from './learning.ts';

/** The factors that are tried on the log odds, from the least to the greatest. */
const FACTORS = Array.from({ length: 96 }, (_, step) => 2 ** (step / 16 - 5));

/**
 * Gives the chance that a row with no answer is of a class. `aimed` are the table's labels if they aim at accuracy. Those were
 * frozen before the audit, and where the later beliefs differ from them, the beliefs are hardly the likelier to be right.
 */
export function tableProbabilities(
  { evidence, dataset, log }: Learning,
  learned: Learned | undefined,
  { beliefs, risks }: Review,
  aimed: readonly (string | undefined)[] = [],
): (row: number, name: string) => number {
  const believed = (row: number, name: string): number => risks.chanceOf(row, name);
  if (beliefs.classes.length < 2) return believed;
  // Beliefs that weigh guesses were fitted to the answers already.
  const accuracy = beliefs.classOf ? undefined : learned?.accuracyOnRest?.(drawnFromAll(log));
  const answered = new Set(evidence.answers.map(({ row }) => row));
  const rows = accuracy === undefined ? [] : Array.from(evenRows(dataset)).filter((row) => !answered.has(row));
  if (accuracy === undefined || rows.length === 0) return believed;
  const highest = rows.map((row) => {
    const names = aimed[row] === undefined ? beliefs.classes : [aimed[row]];
    return Math.max(...names.map((name) => beliefs.chanceOf(row, name)));
  });
  const even = logitOf(1 / beliefs.classes.length);
  const tempered = (chance: number, factor: number): number => sigmoid(even + factor * (logitOf(chance) - even));
  const isSureEnough = (step: number): boolean =>
    sum(highest.map((chance) => tempered(chance, FACTORS[step]))) >= accuracy * rows.length;
  const factor = FACTORS[firstWhere(FACTORS.length - 1, isSureEnough)];
  return (row, name) => tempered(believed(row, name), factor);
}
