// Tables on which a known rule falls just short of a target.

import { randomStream, shuffle } from '../../src/base/math/random.ts';
import { type Certificate, type JournalRecord, predict, type Rule } from '../../src/index.ts';
import type { Metric } from '../../src/rule/certificate.ts';
import { cutoffRule } from '../../src/rule/rule.ts';

export interface Item {
  readonly id: string;
  readonly score: number;
  readonly truth: string;
}

export const RULE = cutoffRule('score', 0.5, 'yes', 'no');
export const TARGET = 0.8;

export const TARGETS = {
  accuracy: { accuracy: TARGET },
  precision: { precision: TARGET, positive: 'yes' },
  recall: { recall: TARGET, positive: 'yes' },
  f1: { f1: TARGET, positive: 'yes' },
  'false-positive-rate': { falsePositiveRate: 0.2, positive: 'yes' },
} as const;

/** On each side of RULE, every fifth row and one more are of the other class. So each metric just misses its target. */
export function justShort(seed: number, rows: number = 600): Item[] {
  const half = rows / 2;
  const items = Array.from({ length: rows }, (_, rank): Item => {
    const fromEnd = Math.min(rank, rows - 1 - rank);
    const isFlipped = fromEnd % 5 === 1 || fromEnd === 0;
    return { id: `r${rank}`, score: (rank + 0.5) / rows, truth: rank >= half !== isFlipped ? 'yes' : 'no' };
  });
  return shuffle(items, randomStream(seed, 'table'));
}

/**
 * Forty rows with a `given` label promise a flawless cut-off, so that `ask` soon audits one. But on each side of it, a
 * fifth of the rows and one more are of the other class, and no cut-off does better. Scores repeat, so none is a close call.
 */
export function misleading(
  seed: number,
  coarsen: (score: number) => number = Math.round,
): (Item & { given: string })[] {
  const items = justShort(seed, 1000).map((item) => ({ ...item, score: coarsen(item.score), given: '' }));
  for (const item of items.filter((one) => !isMistake(one)).slice(0, 40)) item.given = item.truth;
  return items;
}

export const truthOf = (item: Item): string => item.truth;
export const isMistake = (item: Item): boolean => predict(RULE, item) !== item.truth;

/** By counting, with none of the audit's code. */
export function trueValue(metric: Metric, rule: Rule, items: readonly Item[]): number {
  const cases = items.map((item) => ({ said: predict(rule, item), is: item.truth }));
  const share = (among: typeof cases, holds: (one: (typeof cases)[number]) => boolean): number =>
    among.filter(holds).length / among.length;
  if (metric === 'accuracy') return share(cases, ({ said, is }) => said === is);
  if (metric === 'f1') {
    const count = (said: boolean, is: boolean): number =>
      cases.filter((one) => (one.said === 'yes') === said && (one.is === 'yes') === is).length;
    return (2 * count(true, true)) / (2 * count(true, true) + count(true, false) + count(false, true));
  }
  if (metric === 'precision')
    return share(
      cases.filter(({ said }) => said === 'yes'),
      ({ is }) => is === 'yes',
    );
  return share(
    cases.filter(({ is }) => (is === 'yes') === (metric === 'recall')),
    ({ said }) => said === 'yes',
  );
}

export function isFalse(
  { rule, certificate }: { rule: Rule; certificate?: Certificate },
  items: readonly Item[],
): boolean {
  if (certificate?.verdict !== 'met') return false;
  return certificate.claims.some(({ metric, target = 0 }) => {
    const value = trueValue(metric, rule, items);
    return !(metric === 'false-positive-rate' ? value <= target : value >= target);
  });
}

/** Options that make several calls share a journal and a source. */
export function memoryJournal(): { journal: JournalRecord[]; source: string; onRecord(record: JournalRecord): void } {
  const journal: JournalRecord[] = [];
  return { journal, source: 'truth', onRecord: (record) => void journal.push(record) };
}

/**
 * A range must hold wherever one stops. So a run that was not false is repeated, and stopped where its draws stray most from
 * the truth. `strayOf` is what a drawn row adds to that, and is 0 on average.
 */
export async function stoppedAtWorst(
  isFalse: (budget: number, answer: typeof truthOf) => Promise<boolean>,
  budget: number,
  strayOf: (item: Item) => number,
  sides: readonly number[] = [1, -1],
): Promise<boolean> {
  const sums = [0];
  const noting = (item: Item): string => {
    sums.push(sums[sums.length - 1] + strayOf(item));
    return truthOf(item);
  };
  if (await isFalse(budget, noting)) return true;
  for (const side of sides) {
    const deviations = sums.map((total, draws) => (side * total) / Math.sqrt(draws + 1));
    const stop = deviations.indexOf(Math.max(...deviations));
    if (stop > 0 && (await isFalse(stop, truthOf))) return true;
  }
  return false;
}
