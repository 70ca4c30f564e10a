import { randomUUID } from 'node:crypto';
import { cellText } from '../../../rule/cells.ts';
import { bytesAsText, type CellType, typeOfValue } from '../cell-types.ts';
import { type Batch, type Reading, ROWS_PER_BATCH, type Table } from '../table.ts';
import { driver, onlyReads, queryFor, type Relation, refusal } from './database.ts';

const QUOTED_OR_COMMENT = /'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--.*|\/\*[\s\S]*?\*\//g;

/** Even a read-only connection lets VACUUM INTO write a file, and it passes over any statement after the first. */
const isOneSelect = (query: string): boolean =>
  /^\s*(?:select|with|values)\b[^;]*[;\s]*$/i.test(query.replace(QUOTED_OR_COMMENT, ' '));

/** SQLite takes a name in double quotes for a string if no column has it. Views may rely on that, but it would hide a typo. */
const withStrictNames = (query: string): string =>
  query.replace(new RegExp(`(?:"[^"]*")+|${QUOTED_OR_COMMENT.source}`, 'g'), (part) =>
    part.startsWith('"') ? `\`${part.slice(1, -1).replaceAll('""', '"').replaceAll('`', '``')}\`` : part,
  );

/** The driver cuts a text at its first NUL, so such a text is fetched as JSON, after this mark. */
const ESCAPED = randomUUID();

function withWholeTexts(query: string, width: number): string {
  const names = Array.from({ length: width }, (_, at) => `c${at}`);
  const cells = names.map(
    (cell) => `iif(typeof(${cell}) = 'text' AND instr(${cell}, char(0)), '${ESCAPED}' || json_quote(${cell}), ${cell})`,
  );
  const bare = query.replace(new RegExp(`${QUOTED_OR_COMMENT.source}|;`, 'g'), (part) => (part === ';' ? '' : part));
  // The offset keeps SQLite from working out a cell anew at each mention.
  return `WITH "${ESCAPED}" (${names}) AS (SELECT * FROM (${bare}\n) LIMIT -1 OFFSET 0) SELECT ${cells} FROM "${ESCAPED}"`;
}

/** SQLite gives a type to each cell. The declared one matters only where a column is all null. */
function declaredType(declared: string | null): CellType | undefined {
  return /int/i.test(declared ?? '') ? 'int64' : /real|floa|doub/i.test(declared ?? '') ? 'double' : undefined;
}

export async function readSqlite(path: string, reading: Reading): Promise<Table> {
  const { name, notes } = reading;
  const { DatabaseSync } = await driver(() => import('@photostructure/sqlite'), '@photostructure/sqlite@1', name);
  const database = new DatabaseSync(path, { readOnly: true, timeout: 5000, enableDoubleQuotedStringLiterals: true });
  try {
    const list = async (): Promise<Relation[]> =>
      database
        .prepare(`SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'`)
        .all()
        .map((row) => ({ name: row.name, isVisible: true }));
    const query = await queryFor(reading, list);
    if (!isOneSelect(query)) throw onlyReads(name);
    database.prepare(withStrictNames(query));
    const columns = database.prepare(query).columns();
    let statement: ReturnType<typeof database.prepare>;
    try {
      statement = database.prepare(withWholeTexts(query, columns.length));
    } catch {
      // The query is valid, and only one that writes cannot stand inside another.
      throw onlyReads(name);
    }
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
        throw refusal(error, reading);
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
  const isEscaped = (value: unknown): value is string => typeof value === 'string' && value.startsWith(ESCAPED);
  const textOf = (value: unknown): string =>
    isEscaped(value)
      ? JSON.parse(value.slice(ESCAPED.length))
      : value instanceof Uint8Array
        ? bytesAsText(value)
        : cellText(value);
  return {
    rows: values.map((row) => row.map((value) => (isEscaped(value) ? textOf(value).split('\0')[0] : textOf(value)))),
    exactOf: values.some((row) => row.some(isEscaped)) ? (row) => values[row].map(textOf) : undefined,
    placeOf: (row) => `row ${before + row + 1}`,
    // Integers come as big ones, so any plain number is a real.
    typeOf: (row, at) => (typeof values[row][at] === 'number' ? 'double' : typeOfValue(values[row][at])),
  };
}
