import type { Embed } from '../../api/encoding.ts';
import { columnReader, type RowVector, rowEncoder } from '../../api/row-vectors.ts';
import { encoderOf, inputOf } from '../../rule/kinds.ts';
import { inputColumns, type Rule } from '../../rule/rule.ts';
import { type Batch, positionOf, type Table, visitRows } from './table.ts';

/** The columns that a table must have for a rule to run on it. */
export function columnsRead(rule: Rule): string[] {
  return [...inputColumns(inputOf(rule)), encoderOf(rule)?.column ?? []].flat();
}

/** Gives the vectors of a batch's rows. It is undefined for a rule that reads none. */
export async function batchVectors(
  rule: Rule,
  table: Table,
  embed: Embed | undefined,
): Promise<((batch: Batch) => Promise<RowVector[]>) | undefined> {
  const positions = columnsRead(rule).map((column) => positionOf(table, column));
  const [read, encode] = [columnReader(rule), await rowEncoder(rule, embed)];
  if (encode) return ({ rows }) => encode(rows.map((cells) => positions.map((position) => cells[position])));
  return (
    read &&
    (async (batch) => {
      const vectors: RowVector[] = [];
      visitRows(table, batch, (cells) => vectors.push(read(cells[positions[positions.length - 1]])));
      return vectors;
    })
  );
}
