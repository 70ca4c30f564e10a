// Parquet from a table of another format.

import { type CellType, commonType } from '../../cell-types.ts';
import { type Batch, distinctNames } from '../../table.ts';
import { BatchSpool } from '../batch-spool.ts';
import { type AddedColumn, type ExtendedBatch, slotsOf, type TableWriter, type WrittenTable } from '../writer.ts';
import { assembled, encodeColumn, type RowGroup } from './assemble.ts';
import { type ColumnType, columnType, storedCell } from './column-types.ts';

/** A row group is held in memory until it has this many rows, or this many characters. */
const GROUP = { rows: 100_000, characters: 20_000_000 };

/** In a format without types, every cell is text and a blank one is a null. */
const typeIn = ({ rows, typeOf }: Batch, row: number, position: number): CellType | undefined =>
  typeOf ? typeOf(row, position) : rows[row][position] === '' ? undefined : 'text';

/** A column's type is known only when all its cells have been seen, so the rows wait on disk until then. */
export function encodingWriter(table: WrittenTable, added: readonly AddedColumn[]): TableWriter {
  const [names, slots] = [distinctNames(table.columns), slotsOf(table.columns, added)];
  const own = [...names.keys()].filter((position) => slots[position] < 0);

  async function* groups(
    batches: AsyncIterable<ExtendedBatch>,
    types: readonly ColumnType[],
  ): AsyncGenerator<RowGroup> {
    let [values, characters] = [slots.map((): unknown[] => []), 0];
    const group = (): RowGroup => ({
      rows: values[0].length,
      columns: values.map((cells, position) => encodeColumn(types[position].schema, cells)),
    });
    for await (const { batch, added: extra } of batches) {
      batch.rows.forEach((cells, row) => {
        for (const position of own) {
          values[position].push(typeIn(batch, row, position) ? types[position].value(cells[position]) : null);
          characters += cells[position].length;
        }
        for (const [at, column] of added.entries()) values[column.position].push(storedCell(column, extra[at][row]));
      });
      if (values[0].length < GROUP.rows && characters < GROUP.characters) continue;
      yield group();
      [values, characters] = [slots.map((): unknown[] => []), 0];
    }
    if (values[0].length > 0) yield group();
  }

  return async function* (batches) {
    const [spool, found] = [new BatchSpool(names.length), names.map((): CellType | undefined => undefined)];
    const widened = new Set<number>();
    try {
      for await (const extended of batches) {
        for (const position of own) {
          const [before, type] = [found[position], typeOfColumn(extended.batch, position)];
          found[position] = commonType(before, type);
          if (before && type && before !== type) widened.add(position);
        }
        spool.add(extended);
      }
      // A type that two batches share may not hold the cells that each one's own type did.
      if (widened.size > 0)
        for await (const { batch } of spool.read())
          for (const position of widened) if (!holds(found[position], batch, position)) found[position] = 'text';
      const types = slots.map((slot, position) =>
        slot < 0
          ? columnType(names[position], found[position] ?? table.types?.[position] ?? 'text')
          : columnType(added[slot].name, added[slot].type),
      );
      yield* assembled(
        types.map(({ schema }) => schema),
        groups(spool.read(), types),
      );
    } finally {
      spool.close();
    }
  };
}

/** A cell that its own type cannot hold in Parquet makes the column text, so that nothing is lost. */
function typeOfColumn(batch: Batch, position: number): CellType | undefined {
  const type = batch.rows.reduce<CellType | undefined>(
    (common, _, row) => commonType(common, typeIn(batch, row, position)),
    undefined,
  );
  return holds(type, batch, position) ? type : 'text';
}

function holds(type: CellType | undefined, batch: Batch, position: number): boolean {
  if (type === undefined || type === 'text') return true;
  const { value } = columnType('', type);
  return batch.rows.every(({ [position]: cell }, row) => {
    const own = typeIn(batch, row, position);
    const isRounded =
      type === 'double' && own !== type && /^-?\d{16,}$/.test(cell) && !Number.isSafeInteger(Number(cell));
    return own === undefined || (!isRounded && value(cell) !== undefined);
  });
}
