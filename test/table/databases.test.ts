import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { tickets } from '../../examples/tables.mjs';
import { readRows, runJob } from '../../src/node.ts';
import { jobspace } from '../support/jobs.ts';
import { freePort, hasPostgres, PASSWORD, usePostgres } from '../support/postgres.ts';
import { ROOT, untimed } from '../support/workspace.ts';

const ROWS = tickets(2100);
const TABLE = `CREATE TABLE "My ""tickets""" (id integer, message text, topic text);
  INSERT INTO "My ""tickets""" VALUES ${ROWS.map(({ id, message, topic }) => `(${id}, '${message}', '${topic}')`)};
  CREATE TABLE other (x integer); INSERT INTO other VALUES (1);`;
const postgres = usePostgres();

async function inDuckdb(path, sql) {
  const instance = await DuckDBInstance.create(path);
  const connection = await instance.connect();
  const rows = (await connection.runAndReadAll(sql)).getRows();
  connection.closeSync();
  instance.closeSync();
  return rows.map((row) => row.map((cell) => (cell === null ? null : String(cell))));
}

/** Each makes a database, and gives its name and a function that gives all that it holds. */
const ENGINES = {
  async sqlite(sql) {
    const database = new DatabaseSync('data.db');
    database.exec(`PRAGMA journal_mode = WAL; ${sql}`);
    database.close();
    return ['data.db', async () => readFileSync('data.db', 'hex')];
  },
  async duckdb(sql) {
    await inDuckdb(join(process.cwd(), 'data.db'), sql);
    return ['data.db', async () => readFileSync('data.db', 'hex')];
  },
  async postgres(sql) {
    await postgres.client.query(`DROP SCHEMA public CASCADE; CREATE SCHEMA public; ${sql}`);
    return [
      postgres.address,
      async () => (await postgres.client.query("SELECT schema_to_xml('public', true, false, '')")).rows,
    ];
  },
};

describe.each(Object.keys(ENGINES).filter((name) => name !== 'postgres' || hasPostgres))('%s', (engine) => {
  test('a table and a query give the rule and the journal that the same rows in a file do', async () => {
    const { job, read } = jobspace({ 'in.csv': ROWS });
    const [file] = await ENGINES[engine](TABLE);
    const options = { text: 'message', answersFrom: 'topic', budget: 10 };
    await job('ask', { ...options, file: 'in.csv', out: 'file.json' });
    await job('ask', { ...options, file, table: 'my "tickets"', budget: 4 });
    await job('ask', { ...options, file, query: 'SELECT * FROM "My ""tickets""" ORDER BY id; -- all' });
    const saved = (name) => [read(`${name}.json`), untimed(read(`${name}.labels.jsonl`))];
    expect(saved('rule')).toEqual(saved('file'));
  });

  test('a wrong table, a wrong query and a query that writes are refused, and nothing changes', async () => {
    jobspace();
    const [file, contents] = await ENGINES[engine](TABLE);
    const before = await contents();
    await expect(readRows(file)).rejects.toThrow(/is a database. Give `table` one of: "My "tickets"" and "other"/);
    await expect(readRows(file, { table: 'other; DROP TABLE other' })).rejects.toThrow(/has no table "other; DROP/);
    await expect(readRows(file, { query: 'SELECT nothing_here FROM other' })).rejects.toThrow(
      /nothing_here.*Correct `query`/,
    );
    const writes = [
      'DELETE FROM other',
      'DELETE FROM other RETURNING x',
      'WITH one AS (SELECT 1) INSERT INTO other SELECT * FROM one RETURNING x',
      'SELECT 1; COMMIT; DROP TABLE other',
      {
        sqlite: "VACUUM INTO 'copy.db'",
        duckdb: "COPY other TO 'copy.db'",
        postgres: 'SELECT x FROM other FOR UPDATE',
      }[engine],
    ];
    for (const query of writes) await expect(readRows(file, { query }), query).rejects.toThrow(/only reads/);
    expect([await contents(), existsSync('copy.db')]).toEqual([before, false]);
  });

  test('Parquet output has the types that the columns had', async () => {
    const { job, path } = jobspace();
    const columns = {
      big: ['bigint', '9007199254740993', 'BIGINT'],
      share: ['double precision', '1.234', 'DOUBLE'],
      note: ['text', '', 'VARCHAR'],
      ...(engine !== 'sqlite' && {
        flag: ['boolean', 'true', 'BOOLEAN'],
        price: ['numeric(12,2)', '-1234.50', 'DECIMAL(12,2)'],
        day: ['date', '1969-12-31', 'DATE'],
        seen: ['timestamp', '2024-02-29 01:02:03.000004', 'TIMESTAMP'],
        key: ['uuid', '123e4567-e89b-12d3-a456-426614174000', 'UUID'],
        codes: ['integer[]', '[1, 2]', 'INTEGER[]'],
      }),
    };
    const cells = Object.values(columns).map(
      ([, cell]) => `'${engine === 'postgres' ? cell.replace(/\[(.*)\]/, '{$1}') : cell}'`,
    );
    const [file] = await ENGINES[
      engine
    ](`CREATE TABLE t (${Object.entries(columns).map(([name, [type]]) => `${name} ${type}`)});
      INSERT INTO t VALUES (${cells}), (${cells.map(() => 'NULL')})`);
    await job('sample', { file, sample: 2, out: 'out.parquet' });
    const types = await inDuckdb(':memory:', `SELECT column_type FROM (DESCRIBE FROM '${path('out.parquet')}')`);
    expect(types.flat()).toEqual(Object.values(columns).map(([, , type]) => type));
    expect(await inDuckdb(':memory:', `FROM '${path('out.parquet')}'`)).toEqual([
      Object.values(columns).map(([, cell]) => cell),
      cells.map(() => null),
    ]);
  });
});

test.runIf(hasPostgres)('a refused connection is explained, and no password reaches a message or a file', async () => {
  const { job, run, folder, read } = jobspace();
  const [file] = await ENGINES.postgres(TABLE);
  const closed = `postgres://tester:${PASSWORD}@127.0.0.1:${await freePort()}/postgres`;
  const faults = [
    [closed, /Cannot connect to postgres:\/\/tester@127.*ECONNREFUSED.*server is running/],
    [file.replace(PASSWORD, `${PASSWORD}x`), /password authentication failed.*PGPASSWORD/],
    [closed.replace(PASSWORD, `${PASSWORD}/#`), /not a valid address/],
    [`${file.replace(`:${PASSWORD}`, '')}?password=${PASSWORD}`, /Name the input columns.*fewlabel learn postgres:/s],
  ];
  for (const [address, message] of faults) {
    const { status, stderr } = run(['learn', address, '--table', 'My "tickets"', '--label', 'topic']);
    expect([status, stderr.includes(PASSWORD), stderr]).toEqual([2, false, expect.stringMatching(message)]);
  }
  const options = { file, table: 'My "tickets"', text: 'message', answersFrom: 'topic', budget: 8 };
  const result = await job('count', { ...options, report: 'chart.html' });
  expect([JSON.stringify(result), ...readdirSync(folder).map(read)].join()).not.toContain(PASSWORD);
});

test('a missing driver is named with the command that installs it', async () => {
  const { path, folder } = jobspace({ 'package.json': { type: 'module' } });
  const { dependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  cpSync(join(ROOT, 'dist'), path('dist'), { recursive: true });
  for (const name of Object.keys(dependencies)) {
    mkdirSync(join(path('node_modules'), name, '..'), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), join(path('node_modules'), name), 'dir');
  }
  await ENGINES.sqlite('CREATE TABLE t (x)');
  await inDuckdb(path('duck.db'), 'CREATE TABLE t (x int)');
  const drivers = {
    'data.db': '@photostructure/sqlite@1',
    'duck.db': '@duckdb/node-api',
    [`postgres://127.0.0.1:${await freePort()}/x`]: 'pg',
  };
  for (const [file, driver] of Object.entries(drivers)) {
    const ran = spawnSync(process.execPath, ['dist/cli.js', 'sample', file, '--sample', '1'], {
      cwd: folder,
      encoding: 'utf8',
    });
    expect([ran.status, ran.stderr]).toEqual([2, expect.stringContaining(`"npm install ${driver}"`)]);
  }
});

test.runIf(hasPostgres)('a locked table is waited for aloud, and read once it is free', async () => {
  const [file] = await ENGINES.postgres(TABLE);
  const { read } = jobspace();
  const [{ pid }] = (await postgres.client.query('SELECT pg_backend_pid() AS pid')).rows;
  onTestFinished(() => postgres.client.query('ROLLBACK').then(() => {}));
  await postgres.client.query('BEGIN; LOCK TABLE other');
  const notes = [];
  const onNote = (note) => notes.push(note);
  const readings = Promise.all([
    readRows(file, { table: 'other', onNote }),
    runJob('sample', { file, query: 'SELECT x FROM other', sample: 1, out: 'out.csv' }, { onNote }),
  ]);
  await vi.waitFor(() => expect(notes).toHaveLength(2), { timeout: 15_000 });
  await postgres.client.query('COMMIT');
  expect([(await readings)[0], read('out.csv')]).toEqual([[{ x: '1' }], 'x\n1\n']);
  const waiting = new RegExp(`^Waiting for a lock on "other" in postgres://tester@.*process ${pid} \\(tester\\)`);
  expect(notes).toEqual([expect.stringMatching(waiting), expect.stringMatching(waiting)]);
});
