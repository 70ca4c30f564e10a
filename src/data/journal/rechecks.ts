// Some answered rows are put to the source again. A certificate is about the answers that were given, and this shows how
// far a second pass would agree with them.

import { randomStream, shuffle } from '../../base/math/random.ts';
import type { Certificate } from '../../rule/certificate.ts';
import { classKey } from '../../rule/class-spelling.ts';
import type { Source } from '../../rule/source.ts';
import type { AnswerLog } from './answer-log.ts';

/** Rechecks are spread evenly between these counts of answers, so that none closely follows the first time. */
const SPREAD = { from: 20, to: 80 };

export function consistencyOf(log: AnswerLog, source: Source): NonNullable<Certificate['consistency']> {
  const answers = log.answersOf(source);
  const agreements = log.rechecks.flatMap((recheck) => {
    const answer = recheck.record.source === source.name ? answers.get(recheck.row) : undefined;
    const [first, second] = [answer && log.labelOf(answer), log.labelOf(recheck)];
    return first === undefined || second === undefined ? [] : classKey(first) === classKey(second);
  });
  return { rows: agreements.length, agreed: agreements.filter(Boolean).length };
}

/** Up to `count` rows that the source has labelled, drawn at random. Those that it has already been asked twice come last. */
export function rowsToRecheck(log: AnswerLog, source: Source, count: number): number[] {
  const done = new Set(log.rechecks.filter(({ record }) => record.source === source.name).map(({ row }) => row));
  const rows = [...log.answersOf(source)].flatMap(([row, { record }]) => (record.label === null ? [] : row));
  return shuffle(rows, randomStream('recheck', log.rechecks.length))
    .sort((left, right) => Number(done.has(left)) - Number(done.has(right)))
    .slice(0, count);
}

/** The rechecks that have fallen due, of `total` in all. */
export function dueRechecks(log: AnswerLog, source: Source, total: number): number[] {
  const done = log.rechecks.filter(({ record }) => record.source === source.name).length;
  if (done >= total) return [];
  const share = Math.min(1, (log.answersOf(source).size - SPREAD.from) / (SPREAD.to - SPREAD.from));
  const due = Math.floor(share * total) - done;
  return due > 0 ? rowsToRecheck(log, source, due) : [];
}
