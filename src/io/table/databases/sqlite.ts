import { cellText } from '../../../rule/cells.ts';
import { bytesAsText, type CellType, typeOfValue } from '../cell-types.ts';
import { type Batch, type Reading, ROWS_PER_BATCH, type Table } from '../table.ts';
import { driver, onlyReads, queryFor, type Relation, refusal } from './database.ts';

const QUOTED_OR_COMMENT = /'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--.*|\/\*[\s\S]*?\*\//g;

/** Even a read-only connection lets VACUUM INTO write a file, and it passes over any statement after the first. */
const isOneSelect = (query: string): boolean =>
  /^\s*(?:select|with|values)\b[^;]*[;\s]*$/i.test(query.replace(QUOTED_OR_COMMENT, ' '));

/** SQLite gives a type to each cell. The declared one matters only where a column is all null. */
function declaredType(declared: string | null): CellType | undefined {
  return /int/i.test(declared ?? '') ? 'int64' : /real|floa|doub/i.test(declared ?? '') ? 'double' : undefined;
}

export async function readSqlite(path: string, reading: Reading): Promise<Table> {
  const { name, notes } = reading;
  const { DatabaseSync } = await driver(() => import('@photostructure/sqlite'), '@photostructure/sqlite@1', name);
  const database = new DatabaseSync(path, { readOnly: true, timeout: 5000, enableDoubleQuotedStringLiterals: false });
  try {
    const list = async (): Promise<Relation[]> =>
      database
        .prepare(`SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'`)
        .all()
        .map((row) => ({ name: row.name, isVisible: true }));
    const query = await queryFor(reading, list);
    if (!isOneSelect(query)) throw onlyReads(name);
    const statement = database.prepare(query);
    const columns = statement.columns();
    if (columns.length === 0) throw onlyReads(name);
    statement.setReadBigInts(true);
    statement.setReturnArrays(true);

    async function* batches(): AsyncGenerator<Batch> {
      let [values, count] = [[] as unknown[][], 0];
      try {
        for (const row of statement.iterate()) {
          if (values.push(row) < ROWS_PER_BATCH) continue;
          yield batchOf(values, count);
          [values, count] = [[], count + values.length];
        }
        yield batchOf(values, count);
      } catch (error) {
        throw /readonly/.test((error as Error).message) && reading.options.query
          ? onlyReads(name)
          : refusal(error, reading);
      } finally {
        database.close();
      }
    }

    const types = columns.map(({ type }) => declaredType(type ?? null));
    return { name, columns: columns.map((column) => column.name), types, batches: batches(), notes };
  } catch (error) {
    database.close();
    throw refusal(error, reading);
  }
}

function batchOf(values: readonly unknown[][], before: number): Batch {
  return {
    rows: values.map((row) => row.map((value) => (value instanceof Uint8Array ? bytesAsText(value) : cellText(value)))),
    placeOf: (row) => `row ${before + row + 1}`,
    // Integers come as big ones, so any plain number is a real.
    typeOf: (row, at) => (typeof values[row][at] === 'number' ? 'double' : typeOfValue(values[row][at])),
  };
}
