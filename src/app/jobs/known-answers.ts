import { existsSync } from 'node:fs';
import { InputError, option } from '../../base/messages.ts';
import { openLog } from '../../data/journal/answer-policy.ts';
import { knowledgeReader } from '../../interview/knowledge.ts';
import { openJournal } from '../../io/files/journal-file.ts';
import { STANDARD_INPUT } from '../../io/table/bytes.ts';
import { KeptTable } from '../../io/table/kept-table.ts';
import { openTable } from '../../io/table/open-table.ts';
import { usedInWriting } from '../../io/table/output/open-writer.ts';
import type { WriteOptions } from '../../io/table/output/writer.ts';
import { labelled } from '../../learn/learner.ts';
import { classesOf, encoderOf, hasTags, inputOf } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
import { isStale, sourceOf } from '../../rule/source.ts';
import type { Host } from './host.ts';
import { loadDataset, type Purpose } from './load.ts';
import type { TableOptions } from './schemas.ts';

/**
 * A journal's answer for each row of a table, and what it now calls each of the rule's classes. The table is kept as it was
 * read, since a database need not give its rows in the same order twice.
 */
export async function knownAnswers(
  rule: Rule,
  journalPath: string,
  options: TableOptions & WriteOptions,
  host: Host,
): Promise<{ answers: Map<number, string>; renamed: Map<string, string>; kept: KeptTable }> {
  if (!existsSync(journalPath)) throw new InputError(`There is no journal ${journalPath}. Check the path.`);
  if (options.file === STANDARD_INPUT)
    throw new InputError(`${option('journal')} reads the table twice. Name a file, not standard input.`);
  const { journal } = await openJournal(journalPath);
  // Identical rows were told apart by the column that answered, if one did.
  const source = journal.findLast((record) => record.type === 'answer')?.source;
  const { columns } = await openTable(options.file, [], options, () => false);
  const answersFrom = columns.find((column) => source === sourceOf('column', column).name);
  let kept: KeptTable | undefined;
  const watch: Purpose['watch'] = async (table) => {
    kept = await KeptTable.of(table, false);
    return (batch) => kept?.add(batch);
  };
  const { dataset } = await loadDataset(inputOf(rule), { ...options, answersFrom, tags: hasTags(rule) }, host, {
    journal,
    watch,
    // With its cells kept, a row that has changed since it was answered is known for that.
    shows: () => [],
    isUsed: usedInWriting(options.out),
    vectorColumn: encoderOf(rule)?.column,
  });
  const { log } = openLog(dataset, {});
  const [classes, namedAt] = [[...classesOf(rule), ...(dataset.declaredClasses ?? [])], log.placeOf(rule)];
  const { evidence, disagreements } = knowledgeReader(log, { answers: [], classes, namedAt })(
    log.entries.filter(({ record }) => !isStale(record.source)),
  );
  host.warn(disagreements);
  return {
    kept: kept as KeptTable,
    answers: new Map(
      labelled(evidence.answers).flatMap(({ row, label }) => (log.isInTable(row) ? [[row, label]] : [])),
    ),
    renamed: new Map(classesOf(rule).map((name) => [name, log.renamed(name, namedAt)])),
  };
}
