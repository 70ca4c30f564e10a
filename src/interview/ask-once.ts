// Under `askOnce` one answer stands for all the rows with equal inputs. These guard that assumption.

import { randomStream, shuffle } from '../base/math/random.ts';
import { InputError, option } from '../base/messages.ts';
import { rowNumbers } from '../base/wording.ts';
import type { Dataset } from '../data/dataset/dataset.ts';
import { equalInputs, repeatedAnswers, withEqualInputs } from '../data/dataset/equal-inputs.ts';
import type { AnswerLog } from '../data/journal/answer-log.ts';
import { consistencyOf } from '../data/journal/rechecks.ts';
import type { RowRequest } from '../learn/learner.ts';
import { hasColumns } from '../rule/rule.ts';
import type { Source } from '../rule/source.ts';

/** Throws an InputError if the job has no inputs to compare, or the journal contradicts the assumption. */
export function checkAskOnce(dataset: Dataset, log: AnswerLog, source: Source): void {
  if (dataset.pool.kind === 'cutoff' || !hasColumns(dataset.input))
    throw new InputError(
      `${option('askOnce')} is for rows with equal text, categories or numbers, and this job reads none. Leave it out.`,
    );
  const { conflict } = repeatedAnswers(log.answersOf(source), dataset, log);
  if (conflict)
    throw new InputError(
      `The source has answered equal inputs differently, in ${rowNumbers(conflict)}. Correct one of them, or leave out ${option('askOnce')}.`,
    );
  refuseChangedMind(dataset, log, source);
}

export function refuseChangedMind(dataset: Dataset, log: AnswerLog, source: Source): void {
  if (log.rechecks.length === 0) return;
  const { rows, agreed } = consistencyOf(log, source, withEqualInputs(log.answersOf(source), dataset));
  if (agreed < rows)
    throw new InputError(
      `Asked about an input again, the source gave another answer, so it does not always answer equal inputs alike. Leave out ${option('askOnce')}. The answers so far are saved.`,
    );
}

/** Up to `count` unasked rows that an answer stands for. They are drawn evenly, so the largest groups give the most. */
export function equalRowsToRecheck(dataset: Dataset, log: AnswerLog, source: Source, count: number): number[] {
  const answers = log.answersOf(source);
  const done = new Set(log.rechecks.filter(({ record }) => record.source === source.name).map(({ row }) => row));
  const rows = [...withEqualInputs(answers, dataset)].flatMap(([row, { record }]) =>
    answers.has(row) || done.has(row) || record.label === null ? [] : row,
  );
  return shuffle(rows, randomStream('recheck', log.rechecks.length)).slice(0, count);
}

/** The first of each set of rows with equal inputs. */
export function onceEach(requests: readonly RowRequest[], dataset: Dataset): RowRequest[] {
  const firstOf = ({ row }: RowRequest): number => equalInputs(dataset).get(row)?.[0] ?? row;
  return requests.filter((request, at) => requests.findIndex((other) => firstOf(other) === firstOf(request)) === at);
}
