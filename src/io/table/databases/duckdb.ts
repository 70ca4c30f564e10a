import { join } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import { InputError } from '../../../base/messages.ts';
import { temporaryFolder } from '../../files/scratch.ts';
import { readParquet } from '../formats/parquet.ts';
import type { Batch, Reading, Table } from '../table.ts';
import { driver, onlyReads, queryFor, quotedName, type Relation, refusal } from './database.ts';

const KEPT = 'fewlabel_rows';

const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;

const copy = (select: string, file: string): string =>
  `COPY (${select}) TO ${literal(file)} (FORMAT parquet, ROW_GROUP_SIZE 20480)`;

/** The types that Parquet may not hold, at any depth. A quoted name is matched only to pass over it. */
const FRAGILE = /"[^"]*"|'[^']*'|\b(U?HUGEINT|INTERVAL|BIGNUM|VARINT|TIME WITH TIME ZONE)\b/g;

/** Each way to write a column of this type, from the most faithful to text, which always works. */
function castsOf(type: string): string[] {
  const [asNumbers, asText] = [
    (leaf: string) => (leaf.endsWith('HUGEINT') ? 'DECIMAL(38, 0)' : leaf),
    () => 'VARCHAR',
  ].map((cast) => type.replace(FRAGILE, (whole, leaf) => (leaf ? cast(leaf) : whole)));
  return asText === type ? [] : [asNumbers === type ? '' : `::${asNumbers}`, `::${asText}`];
}

/** Whether a column of the kept rows comes back from Parquet as it was. */
async function survives(connection: DuckDBConnection, column: string, cast: string, file: string): Promise<boolean> {
  try {
    await connection.run(copy(`SELECT ${column}${cast} AS copied FROM ${KEPT}`, file));
    const changed = await connection.runAndReadAll(
      `FROM (SELECT ${column} AS own FROM ${KEPT}) POSITIONAL JOIN read_parquet(${literal(file)}) WHERE own::VARCHAR IS DISTINCT FROM copied::VARCHAR LIMIT 1`,
    );
    return changed.currentRowCount === 0;
  } catch {
    return false;
  }
}

/** A table that is read as `plain` and written as `exact`, which has the same rows in the same groups. */
function writtenAs(plain: Table, exact: Table): Table {
  async function* batches(): AsyncGenerator<Batch> {
    const others = exact.batches[Symbol.asyncIterator]();
    for await (const batch of plain.batches) {
      const { rows, exactOf, typeOf }: Batch = (await others.next()).value;
      yield { ...batch, typeOf, exactOf: exactOf ?? ((row) => rows[row]) };
    }
  }
  return { ...exact, batches: batches() };
}

/** DuckDB streams the rows into a temporary Parquet file, which keeps their types and frees the database at once. */
export async function readDuckdb(path: string, reading: Reading): Promise<Table> {
  const { name } = reading;
  const { DuckDBInstance, StatementType } = await driver(() => import('@duckdb/node-api'), '@duckdb/node-api', name);
  const folder = temporaryFolder();
  const [file, exactFile] = [join(folder, 'table.parquet'), join(folder, 'exact.parquet')];
  let hasPlain = false;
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
    const types = Array.from({ length: statement.columnCount }, (_, at) => String(statement.columnType(at)));
    const select = (casts: readonly string[], from: string): string =>
      `SELECT ${casts.map((cast, at) => `#${at + 1}${cast} AS ${quotedName(statement.columnName(at))}`)} FROM ${from}`;
    // A sum of integers has 128 bits, which DuckDB would write as a float.
    const plain = types.map((type): string => (/^U?HUGEINT$/.test(type) ? '::DECIMAL(38, 0)' : ''));
    const exact = [...plain];
    let from = `query(${literal(query)})`;
    if (types.some((type) => castsOf(type).length > 0)) {
      // The rows are read several times, and a query may give others each time.
      await connection.run(`CREATE TEMP TABLE ${KEPT} AS FROM ${from}`);
      from = KEPT;
      for (const [at, [cast, asText]] of types.map(castsOf).entries())
        if (asText) exact[at] = (await survives(connection, `#${at + 1}`, cast, exactFile)) ? cast : asText;
    }
    // Journals know rows by their plain spelling, so that is what is read wherever DuckDB can write it.
    if (exact.join() !== plain.join())
      hasPlain = await connection.run(copy(select(plain, from), file)).then(Boolean, () => false);
    await connection.run(copy(select(exact, from), exactFile));
  } catch (error) {
    throw refusal(error, reading);
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
  const table = await readParquet(exactFile, reading);
  return hasPlain ? writtenAs(await readParquet(file, reading), table) : table;
}
