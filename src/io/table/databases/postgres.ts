import type { Client, FieldDef, QueryArrayResult } from 'pg';
import type { InputError } from '../../../base/messages.ts';
import { type Batch, ON_WAIT, type Reading, ROWS_PER_BATCH, type Table } from '../table.ts';
import { driver, onlyReads, queryFor, type Relation, refusal } from './database.ts';
import { connect } from './postgres-connection.ts';
import { tellingOfLocks } from './postgres-locks.ts';
import { type ColumnReader, columnReader } from './postgres-values.ts';

const TEXT_ARRAY = 1009;
/** The code of a write in a read-only transaction. Most writes fail earlier, since a cursor cannot be declared for them. */
const READ_ONLY = '25006';

const SESSION = `BEGIN READ ONLY; SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO'; SET LOCAL extra_float_digits = 3;
  SET LOCAL bytea_output = 'hex'; SET LOCAL cursor_tuple_fraction = 1; SET LOCAL synchronize_seqscans = off`;

const RELATIONS = `SELECT nspname, relname, pg_table_is_visible(c.oid) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
  WHERE relkind IN ('r', 'v', 'm', 'p', 'f') AND nspname NOT IN ('pg_catalog', 'information_schema') ORDER BY 1, 2`;

const TYPE_NAMES = `SELECT t.oid, coalesce(item.typname, t.typname), item.oid FROM pg_type t
  LEFT JOIN pg_type item ON item.typarray = t.oid WHERE t.oid = ANY($1)`;

/** Reads through a cursor, in a transaction that cannot write. */
export async function readPostgres(address: string, reading: Reading): Promise<Table> {
  const { name, notes } = reading;
  const pg = await driver(() => import('pg'), 'pg', name);
  const client = await connect(address, name, pg);
  const say: ((sentence: string) => void) | undefined = Reflect.get(reading.options, ON_WAIT);
  let pid: string | null = null;
  function run(text: string, values?: unknown[]): Promise<QueryArrayResult<(string | null)[]>> {
    // The extended protocol takes one statement, so a query cannot end the transaction and go on.
    const result = client.query({ text, values, rowMode: 'array', ...{ queryMode: 'extended' } });
    return say && pid ? tellingOfLocks(result, { name, pid, say, connect: () => connect(address, name, pg) }) : result;
  }
  const fetch = (): ReturnType<typeof run> => run(`FETCH ${ROWS_PER_BATCH} FROM fewlabel`);
  const failure = (error: unknown): InputError => {
    const { code = '', message } = error as NodeJS.ErrnoException;
    const writes =
      /multiple commands|near "(?:insert|update|delete|merge|truncate|create|drop|alter|grant|copy|call|do)"|must not (?:contain|specify)|INTO is not allowed/i;
    return code === READ_ONLY || (/^(?:42601|42P11|0A)/.test(code) && writes.test(message))
      ? onlyReads(name)
      : refusal(error, reading);
  };

  async function readersOf(fields: readonly FieldDef[]): Promise<ColumnReader[]> {
    const { rows } = await run(TYPE_NAMES, [fields.map(({ dataTypeID }) => dataTypeID)]);
    return fields.map(({ dataTypeID, dataTypeModifier }) => {
      const [, type, item] = rows.find(([id]) => Number(id) === dataTypeID) ?? [];
      return columnReader(
        type ?? 'text',
        dataTypeModifier,
        item ? pg.types.getTypeParser(TEXT_ARRAY as number) : undefined,
      );
    });
  }

  try {
    await client.query(SESSION);
    // A pooler makes up the number that it gives on connecting, so the server is asked.
    [[pid]] = (await run('SELECT pg_backend_pid()')).rows;
    const list = async (): Promise<Relation[]> =>
      (await run(RELATIONS)).rows.map(([schema, table, visible]) => ({
        schema: schema ?? '',
        name: table ?? '',
        isVisible: visible === 't',
      }));
    await run(`DECLARE fewlabel NO SCROLL CURSOR FOR ${await queryFor(reading, list)}`);
    const first = await fetch();
    const readers = await readersOf(first.fields);

    // A job may refuse the table before it reads a row, and the idle connection must not then keep the process alive.
    const socket = client as Client & { ref(): void; unref(): void };
    socket.unref();

    async function* batches(): AsyncGenerator<Batch> {
      try {
        socket.ref();
        for (let [values, count] = [first.rows, 0]; values.length > 0; values = (await fetch()).rows) {
          yield batchOf(values, readers, count);
          count += values.length;
        }
      } catch (error) {
        throw failure(error);
      } finally {
        await client.end();
      }
    }

    const types = readers.map(({ declared }) => declared);
    return { name, columns: first.fields.map((field) => field.name), types, batches: batches(), notes };
  } catch (error) {
    await client.end();
    throw failure(error);
  }
}

function batchOf(values: readonly (string | null)[][], readers: readonly ColumnReader[], before: number): Batch {
  const rows = values.map((row) => row.map((value, at) => (value === null ? '' : readers[at].text(value))));
  return {
    rows,
    placeOf: (row) => `row ${before + row + 1}`,
    typeOf: (row, at) => (values[row][at] === null ? undefined : readers[at].typeOf(rows[row][at])),
  };
}
