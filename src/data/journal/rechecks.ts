// Some answered rows are put to the source again. A certificate is about the answers that were given, and this shows how
// far a second pass would agree with them.

import { randomStream, shuffle } from '../../base/math/random.ts';
import type { Certificate } from '../../rule/certificate.ts';
import { classKey } from '../../rule/class-spelling.ts';
import type { Source } from '../../rule/source.ts';
import type { AnswerLog, Entry } from './answer-log.ts';
import type { RecheckRecord } from './record.ts';

/** Rechecks are spread evenly between these counts of answers, so that none closely follows the first time. */
const SPREAD = { from: 20, to: 80 };

const rechecksBy = (log: AnswerLog, { name }: Source): Entry<RecheckRecord>[] =>
  log.rechecks.filter(({ record }) => record.source === name);

/** `answers` are those that the rechecks are held against. */
export function consistencyOf(
  log: AnswerLog,
  source: Source,
  answers: ReadonlyMap<number, Entry> = log.answersOf(source),
): NonNullable<Certificate['consistency']> {
  const agreements = rechecksBy(log, source).flatMap((recheck) => {
    const answer = answers.get(recheck.row);
    const [first, second] = [answer && log.labelOf(answer), log.labelOf(recheck)];
    return first === undefined || second === undefined ? [] : classKey(first) === classKey(second);
  });
  return { rows: agreements.length, agreed: agreements.filter(Boolean).length };
}

/**
 * Up to `count` rows that the source has labelled, drawn at random from each class in turn, so that a change in a rare
 * class shows too. Those that it has already been asked twice come last.
 */
export function rowsToRecheck(log: AnswerLog, source: Source, count: number): number[] {
  const done = new Set(rechecksBy(log, source).map(({ row }) => row));
  const entries = [...log.answersOf(source).values()].filter(({ record }) => record.label !== null);
  const turns = new Map<string | null, number>();
  return shuffle(entries, randomStream('recheck', log.rechecks.length))
    .map(({ row, record: { label } }) => {
      if (!done.has(row)) turns.set(label, (turns.get(label) ?? 0) + 1);
      return { row, turn: done.has(row) ? entries.length + 1 : (turns.get(label) as number) };
    })
    .sort((left, right) => left.turn - right.turn)
    .slice(0, count)
    .map(({ row }) => row);
}

/** How many rechecks have fallen due, of `total` in all. With `isLast`, all that are left have. */
export function dueRechecks(log: AnswerLog, source: Source, total: number, isLast: boolean = false): number {
  const share = isLast ? 1 : Math.min(1, (log.spentBy(source.name) - SPREAD.from) / (SPREAD.to - SPREAD.from));
  return Math.max(0, Math.floor(share * total) - rechecksBy(log, source).length);
}
