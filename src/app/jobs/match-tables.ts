import { InputError, option, templateOf, withOptionsRenamed } from '../../base/messages.ts';
import { counted } from '../../base/wording.ts';
import { headerKey } from '../../data/dataset/find-column.ts';
import { columnIn, namesOnEachSide } from '../../data/records/compared-columns.ts';
import { type RecordSet, RecordSetBuilder } from '../../data/records/record-set.ts';
import { identityOf } from '../../io/files/paths.ts';
import { STANDARD_INPUT } from '../../io/table/bytes.ts';
import { openTable } from '../../io/table/open-table.ts';
import { distinctNames, type ReadOptions, type Table, visitRows } from '../../io/table/table.ts';
import { type Host, noteOnTable } from './host.ts';
import type { MatchOutput } from './match-output.ts';
import type { JobOptions } from './schemas.ts';

const OF_RIGHT_TABLE = { sheet: 'rightSheet', table: 'rightTable', query: 'rightQuery' };

type Tables = Pick<JobOptions<'match'>, 'left' | 'right' | 'id' | 'rightSheet' | 'rightTable' | 'rightQuery'> &
  ReadOptions;

/** Each table's path, with how to read it. A second sheet, table or query with no second path is in the first one. */
export function tablesOf(job: Tables): { path: string; reading: ReadOptions }[] {
  const { left, rightSheet: sheet, rightTable: table, rightQuery: query } = job;
  const right = job.right ?? ((sheet ?? table ?? query) === undefined ? undefined : left);
  if (left === STANDARD_INPUT && right === STANDARD_INPUT)
    throw new InputError('Standard input can be only one of the tables. Name a file for the other.');
  const second = right === undefined ? [] : [{ path: right, reading: { ...job, sheet, table, query } }];
  return [{ path: left, reading: job }, ...second];
}

export async function readRecords(
  job: Tables,
  output: Pick<MatchOutput, 'watch'>,
  host: Host,
): Promise<{ records: RecordSet; tables: Table[] }> {
  const [builder, tables, sides] = [new RecordSetBuilder(), [] as Table[], tablesOf(job)];
  const [first, second] = sides.map(({ path, reading: { sheet, table, query } }) =>
    String([identityOf(path), sheet, table, query]),
  );
  if (first === second)
    throw new InputError(
      `The two tables are the same, so each record would match itself. To find its duplicates, name it once. To match two tables of one database, add ${option('rightTable')}.`,
    );
  for (const [side, { path, reading }] of sides.entries()) {
    const table = await openTable(path, [], reading, (_, holdsVectors) => !holdsVectors || sides.length === 1).catch(
      (error) => {
        throw side > 0 && error instanceof InputError
          ? new InputError(withOptionsRenamed(templateOf(error), OF_RIGHT_TABLE))
          : error;
      },
    );
    const [name, columns] = [table.name, distinctNames(table.columns)];
    const keys = job.id === undefined ? [] : Object.values(namesOnEachSide(job.id, (tables[0] ?? table).columns));
    const { keep, names } = await output.watch(table);
    const add = builder.begin({
      name,
      columns,
      key: keys[side] && columnIn({ name, columns }, keys[side]),
      added: columns.filter((column) => names.some((own) => headerKey(own) === headerKey(column))),
    });
    let rows = 0;
    for await (const batch of table.batches) {
      keep(batch);
      visitRows(table, batch, add);
      rows += batch.rows.length;
      host.progress(`Reading ${name}: ${counted(rows, 'row')}`);
    }
    noteOnTable(table, host);
    tables.push(table);
  }
  return { records: builder.build(), tables };
}
