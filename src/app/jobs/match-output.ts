// What match writes: a row for each pair of two tables, or the one table with its clusters.

import { describeExplanation } from '../../api/describe-matches.ts';
import { LABELLED_BY } from '../../data/dataset/shown-columns.ts';
import type { MatchDataset } from '../../data/records/match-dataset.ts';
import type { MatchResult } from '../../interview/matching/match-result.ts';
import type { CellType } from '../../io/table/cell-types.ts';
import { KeptTable } from '../../io/table/kept-table.ts';
import { openWriter, outputFormatOf } from '../../io/table/output/open-writer.ts';
import type { AddedCell, ExtendedBatch, NewColumn, TableWriter } from '../../io/table/output/writer.ts';
import { type Batch, distinctNames, Notes, ROWS_PER_BATCH, type Table } from '../../io/table/table.ts';
import type { JobOptions } from './schemas.ts';

export interface MatchOutput {
  /** Sees a table before it is read. It gives the names of the columns that it will add to it, and what keeps its rows. */
  watch(table: Table): Promise<{ readonly names: readonly string[]; keep(batch: Batch): void }>;
  content(result: MatchResult, dataset: MatchDataset): Promise<ReturnType<TableWriter>>;
  /** What was assumed in writing. */
  readonly notes?: Notes;
  close(): void;
}

export function pairsOutput({ out, explain }: JobOptions<'match'>): MatchOutput {
  const notes = new Notes();
  /** For each table, the rows that are written otherwise than they were read, by their places. Each is its cells as JSON. */
  const exactRows: Map<number, string>[] = [];
  return {
    notes,
    async watch() {
      const own = new Map<number, string>();
      exactRows.push(own);
      let start = 0;
      function keep({ rows, exactOf }: Batch): void {
        rows.forEach((cells, row) => {
          const exact = exactOf?.(row);
          if (exact?.some((cell, at) => cell !== cells[at])) own.set(start + row, JSON.stringify(exact));
        });
        start += rows.length;
      }
      return { names: [], keep };
    },
    async content({ pairs = [], explain: explanationOf }, { records, compared }) {
      /** A record's key, and then its compared cells. */
      function cellsOf(side: number, place: number): string[] {
        const [row, exact, { key, columns }] = [
          records.rowAt(side, place),
          exactRows[side].get(place),
          records.tables[side],
        ];
        const cells: string[] = exact === undefined ? records.cellsOf(row) : JSON.parse(exact);
        const cellIn = (column: string): string => cells[columns.indexOf(column)];
        return [
          key === undefined ? records.keyOf(row) : cellIn(key),
          ...compared.map((pair) => cellIn(side === 0 ? pair.left : pair.right)),
        ];
      }
      const keyType = records.tables[0].key === undefined ? 'int64' : 'text';
      const types: CellType[] = [keyType, keyType, 'double'];
      const columns = distinctNames([
        ...['left', 'right', 'probability', LABELLED_BY, ...(explain ? ['reason'] : [])],
        ...compared.flatMap(({ left, right }) => [`left_${left}`, `right_${right}`]),
      ]);
      async function* batches(): AsyncGenerator<ExtendedBatch> {
        for (let start = 0; start < pairs.length; start += ROWS_PER_BATCH) {
          const rows = pairs.slice(start, start + ROWS_PER_BATCH).map(({ left, right, probability, labelledBy }) => {
            const [[leftKey, ...lefts], [rightKey, ...rights]] = [cellsOf(0, left), cellsOf(1, right)];
            return [
              leftKey,
              rightKey,
              String(probability),
              labelledBy,
              ...(explain ? [describeExplanation(explanationOf(left, right))] : []),
              ...lefts.flatMap((cell, at) => [cell, rights[at]]),
            ];
          });
          yield { batch: { rows, placeOf: String, typeOf: (_, at) => types[at] ?? 'text' }, added: [] };
        }
      }
      return (await openWriter({ name: out, columns, notes, types }, [], { out }))(batches());
    },
    close() {},
  };
}

/** The closest of a large cluster's records is looked for among so many. */
const MATES_TRIED = 20;

/** For each row: the record of its cluster that it matches best, the chance of that match, and the reason for it. */
function explainer({ clusters = [], explain }: MatchResult, { records }: MatchDataset): (place: number) => AddedCell[] {
  const members = new Map<number, number[]>();
  for (let row = 0; row < records.rowCount; row++) {
    const place = records.placeOf(row);
    const mates = members.get(clusters[place]) ?? [];
    if (mates.length <= MATES_TRIED) members.set(clusters[place], [...mates, place]);
  }
  return (place) => {
    const [closest] = (members.get(clusters[place]) ?? [])
      .flatMap((mate) => (mate === place ? [] : { mate, why: explain(place, mate) }))
      .sort((one, other) => other.why.probability - one.why.probability);
    return closest
      ? [records.keyOf(records.rowAt(0, closest.mate)), closest.why.probability, describeExplanation(closest.why)]
      : [];
  };
}

/** The column of clusters, and then those that explain it. */
export const clusterColumns = (name: string = 'cluster'): NewColumn[] => [
  { name, type: 'int64' },
  { name: `${name}_closest`, type: 'text' },
  { name: `${name}_probability`, type: 'double' },
  { name: `${name}_reason`, type: 'text' },
];

export function clustersOutput(job: JobOptions<'match'>): MatchOutput {
  const [{ explain }, all] = [job, clusterColumns(job.column)];
  const columns = explain ? all : all.slice(0, 1);
  let opened: { readonly kept: KeptTable; readonly writer: TableWriter } | undefined;
  return {
    async watch(table) {
      const kept = await KeptTable.of(table, outputFormatOf(job.out) === 'parquet');
      opened = { kept, writer: await openWriter(kept.open(), columns, job) };
      return { names: all.map(({ name }) => name), keep: (batch) => kept.add(batch) };
    },
    async content(result, dataset) {
      const { kept, writer } = opened as NonNullable<typeof opened>;
      const [{ clusters = [] }, reasonsOf] = [result, explain && explainer(result, dataset)];
      async function* batches(): AsyncGenerator<ExtendedBatch> {
        let start = 0;
        for await (const batch of kept.open().batches) {
          const cells = batch.rows.map((_, at) => [clusters[start + at], ...(reasonsOf ? reasonsOf(start + at) : [])]);
          start += cells.length;
          yield { batch, added: columns.map((_, column) => cells.map((row) => row[column])) };
        }
      }
      return writer(batches());
    },
    close: () => opened?.kept.close(),
  };
}
