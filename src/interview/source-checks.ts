// What the journal shows about a source that a claim would otherwise pass over.

import { InputError, option } from '../base/messages.ts';
import { counted, listed, quoted, rowNumbers } from '../base/wording.ts';
import type { Dataset } from '../data/dataset/dataset.ts';
import { repeatedAnswers } from '../data/dataset/equal-inputs.ts';
import type { AnswerLog } from '../data/journal/answer-log.ts';
import { consistencyOf } from '../data/journal/rechecks.ts';
import { classKey } from '../rule/class-spelling.ts';
import { hasColumns } from '../rule/rule.ts';
import type { Source } from '../rule/source.ts';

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
  refuseChangedMind(log, source);
}

export function refuseChangedMind(log: AnswerLog, source: Source): void {
  const { rows, agreed } = consistencyOf(log, source);
  if (agreed < rows)
    throw new InputError(
      `Asked about a row again, the source gave another answer, so it does not always answer equal inputs alike. Leave out ${option('askOnce')}. The answers so far are saved.`,
    );
}

/** A source that was not offered a class may have given its rows another. A column's answers do not depend on what is offered. */
export function newClassWarnings(log: AnswerLog, source: Source, classes: readonly string[]): string[] {
  const [lacked, rows] = [new Set<string>(), new Set<string>()];
  let lacking: readonly string[] = [];
  log.records.forEach(({ record }, at) => {
    if (record.type === 'columns') {
      const offered = record.classes?.flatMap((name) => [name, log.renamed(name, at)]).map(classKey);
      lacking = offered ? classes.filter((name) => !offered.includes(classKey(name))) : [];
    }
    if (record.type !== 'answer' || record.source !== source.name || lacking.length === 0) return;
    rows.add(record.row);
    for (const name of lacking) lacked.add(name);
  });
  if (rows.size === 0 || source.kind === 'column') return [];
  return [
    `The source gave ${counted(rows.size, 'answer')} before ${listed([...lacked].map(quoted))} was among the classes. They count as they stand. If it would now answer some otherwise, correct those, or start another ${option('journal')}.`,
  ];
}
