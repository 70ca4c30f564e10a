import { join } from 'node:path';
import { InputError } from '../../../base/messages.ts';
import { temporaryFolder } from '../../files/scratch.ts';
import { readParquet } from '../formats/parquet.ts';
import type { Reading, Table } from '../table.ts';
import { driver, onlyReads, queryFor, quotedName, type Relation, refusal } from './database.ts';

const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** DuckDB streams the rows into a temporary Parquet file, which keeps their types and frees the database at once. */
export async function readDuckdb(path: string, reading: Reading): Promise<Table> {
  const { name } = reading;
  const { DuckDBInstance, StatementType } = await driver(() => import('@duckdb/node-api'), '@duckdb/node-api', name);
  const folder = temporaryFolder();
  const file = join(folder, 'table.parquet');
  const settings = {
    access_mode: 'READ_ONLY',
    temp_directory: folder,
    autoinstall_known_extensions: 'false',
    threads: '1',
  };
  const instance = await DuckDBInstance.create(path, settings).catch((error) => {
    throw /lock/i.test(error.message)
      ? new InputError(`Another program has ${name} open for writing. Close it there, and run this again.`)
      : refusal(error, { ...reading, options: {} });
  });
  const connection = await instance.connect();
  try {
    const list = async (): Promise<Relation[]> => {
      const found = await connection.runAndReadAll('SELECT table_schema, table_name FROM information_schema.tables');
      return found
        .getRows()
        .map(([schema, table]) => ({ schema: String(schema), name: String(table), isVisible: schema === 'main' }));
    };
    const query = await queryFor(reading, list);
    const statements = await connection.extractStatements(query);
    const statement = statements.count === 1 ? await statements.prepare(0) : undefined;
    if (statement?.statementType !== StatementType.SELECT) throw onlyReads(name);
    // A sum of integers has 128 bits, which DuckDB would write as a float.
    const columns = Array.from({ length: statement.columnCount }, (_, at) => {
      const cast = /^U?HUGEINT$/.test(String(statement.columnType(at))) ? '::DECIMAL(38, 0)' : '';
      return `#${at + 1}${cast} AS ${quotedName(statement.columnName(at))}`;
    });
    await connection.run(
      `COPY (SELECT ${columns.join(', ')} FROM query(${literal(query)})) TO ${literal(file)} (FORMAT parquet, ROW_GROUP_SIZE 20480)`,
    );
  } catch (error) {
    throw refusal(error, reading);
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
  return readParquet(file, reading);
}
