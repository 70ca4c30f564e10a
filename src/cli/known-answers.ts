import { existsSync } from 'node:fs';
import { InputError } from '../common/input-error.ts';
import { openJournal } from '../files/journal-file.ts';
import { gatherEvidence } from '../interview/evidence.ts';
import { AnswerLog } from '../journal/answer-log.ts';
import { labelled } from '../learner/learner.ts';
import { classesOf, inputOf } from '../rule/kinds.ts';
import type { Rule } from '../rule/rule.ts';
import { STANDARD_INPUT } from '../table/bytes.ts';
import { openTable } from '../table/open-table.ts';
import { type LoadFlags, loadDataset } from './load.ts';

/** A journal's latest answer for each row of a file, spelt as the rule spells its classes. */
export async function knownAnswers(
  rule: Rule,
  file: string,
  journalPath: string,
  flags: LoadFlags,
): Promise<Map<number, string>> {
  if (!existsSync(journalPath)) throw new InputError(`There is no journal ${journalPath}. Check the path.`);
  if (file === STANDARD_INPUT)
    throw new InputError('--journal reads the table twice. Name a file, not standard input.');
  const { journal } = await openJournal(journalPath);
  // Identical rows were told apart by the column that answered, if one did.
  const source = journal.findLast((record) => record.type === 'answer')?.source;
  const { columns } = await openTable(file, [], flags);
  const answersFrom = columns.find((column) => source === `column:${column}`);
  const { dataset } = await loadDataset(file, inputOf(rule), { ...flags, answersFrom }, { journal, isQuiet: true });
  const declared = [...classesOf(rule), ...(dataset.declaredClasses ?? [])];
  const { evidence } = gatherEvidence([], new AnswerLog(dataset).entries, declared, { hints: [] });
  return new Map(
    labelled(evidence.answers).flatMap(({ row, label }) => (row < dataset.rowCount ? [[row, label]] : [])),
  );
}
