// How verify reads the files of a match.

import type { RereadRecords } from '../../api/verify/matches.ts';
import type { Files } from '../../api/verify/replay.ts';
import { InputError, option } from '../../base/messages.ts';
import { headerKey, missingColumn } from '../../data/dataset/find-column.ts';
import type { JournalRecord } from '../../data/journal/record.ts';
import { recordDataset } from '../../data/records/match-dataset.ts';
import { matchingOf } from '../../data/records/matching.ts';
import type { RecordSet } from '../../data/records/record-set.ts';
import type { Host } from './host.ts';
import { clusterColumns } from './match-output.ts';
import { readRecords, tablesOf } from './match-tables.ts';
import type { JobOptions } from './schemas.ts';
import { readPairs } from './sources/pairs-file.ts';

/** The clusters that one table holds, if it has their column. */
function clustersIn(records: RecordSet, column: string | undefined): RereadRecords['handedOver'] {
  const [[{ columns }], [{ name }], firsts] = [records.tables, clusterColumns(column), new Map<string, number>()];
  const position = columns.findIndex((one) => headerKey(one) === headerKey(name));
  if (position < 0 && column !== undefined) throw missingColumn(columns, column);
  if (position < 0) return undefined;
  const links = new Int32Array(2 * records.rowCount);
  for (let row = 0; row < records.rowCount; row++) {
    const cluster = records.cellsOf(row)[position];
    if (!firsts.has(cluster)) firsts.set(cluster, row);
    links.set([firsts.get(cluster) as number, row], 2 * row);
  }
  return { matching: matchingOf(records, links) };
}

/** A match has no rule, so the argument in its place is the right table. */
export function matchFiles(
  job: JobOptions<'verify'>,
  journal: readonly JournalRecord[],
  host: Host,
): Pick<Files, 'read'> {
  const tables = { ...job, left: job.file, right: job.right ?? job.rule };
  const isOneTable = tablesOf(tables).length === 1;
  const scopes = journal.flatMap((one) => (one.type === 'attempt' && 'scope' in one.claim ? one.claim.scope : []));
  if (scopes.length > 0 && scopes.every(({ records }) => (records === 'all') !== isOneTable))
    throw new InputError(
      isOneTable
        ? `The journal's claim is about two tables. Give the left one and then the right one, and the pairs that match wrote as ${option('pairs')}.`
        : "The journal's claim is about one table. Give only that, or the one that match wrote.",
    );
  if (isOneTable && job.pairs !== undefined)
    throw new InputError(`${option('pairs')} is for two tables. Leave it out, and give the table that match wrote.`);
  const names = isOneTable ? clusterColumns(job.column).map(({ name }) => name) : [];
  async function reread(): Promise<Pick<RereadRecords, 'records' | 'handedOver'>> {
    const { records } = await readRecords(tables, { watch: async () => ({ names, keep() {} }) }, host);
    if (isOneTable) return { records, handedOver: clustersIn(records, job.column) };
    return { records, handedOver: job.pairs === undefined ? undefined : await readPairs(job.pairs, {}, records, host) };
  }
  let read: ReturnType<typeof reread> | undefined;
  return {
    async read({ reviewScope = '' }): Promise<RereadRecords> {
      read ??= reread();
      const { records, handedOver } = await read;
      return { ...recordDataset(records, reviewScope, journal), handedOver };
    },
  };
}
