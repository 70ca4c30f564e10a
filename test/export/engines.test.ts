import { execFileSync, spawnSync } from 'node:child_process';
import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, test } from 'vitest';
import { exportRule } from '../../src/index.ts';
import { tokenRule } from '../../src/rule/rule.ts';
import { hasPostgres, usePostgres } from '../support/postgres.ts';
import { workspace } from '../support/workspace.ts';
import { CASES, spelt } from './cases.ts';

// A version manager's shim takes longer to start than Python does.
const PYTHON = execFileSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).trim();
const RUN_PYTHON = `
import json, sys, rule
from datetime import datetime, timedelta, timezone
read = {"text": str, "integer": int, "double": float, "float": float, "boolean": "true".__eq__}
read["timestamp"] = lambda text: datetime.fromisoformat(text[:-1])
read["instant"] = lambda text: datetime.fromisoformat(text[:-1] + "+00:00").astimezone(timezone(timedelta(hours=9)))
columns, rows = json.load(sys.stdin.buffer)
print(json.dumps([
    rule.predict({name: None if cell is None else read[kind](cell) for (name, kind), cell in zip(columns, row)})
    for row in rows
]))`;

const SQL_TYPES = {
  text: 'text',
  integer: 'integer',
  double: 'float8',
  float: 'float4',
  boolean: 'boolean',
  timestamp: 'timestamp',
  instant: 'timestamptz',
};
const quotedName = (name) => `"${name.replaceAll('"', '""')}"`;

const duckdb = await (await DuckDBInstance.create()).connect();
const postgres = usePostgres();

/** `run` gives the names and rows of a statement's result. */
async function runQuery(to, run, { rule, columns, rows, abstain, table = 'data', column = 'prediction' }) {
  const name = table.split('.').map(quotedName).join('.');
  const string = (cell) => (cell === null ? 'NULL' : `'${spelt(cell).replaceAll("'", "''")}'`);
  await run('CREATE SCHEMA IF NOT EXISTS shop');
  await run(`DROP TABLE IF EXISTS ${name}`);
  await run(`CREATE TABLE ${name} (${columns.map(([column, type]) => `${quotedName(column)} ${SQL_TYPES[type]}`)})`);
  const given = await run(`INSERT INTO ${name} VALUES ${rows.map((row) => `(${row.map(string)})`)} RETURNING *`);
  const result = await run(exportRule(rule, { to, abstain, table, column }));
  expect(result.names).toEqual([...columns.map(([name]) => name), column]);
  expect(result.rows.map((row) => row.slice(0, -1))).toEqual((await run(`SELECT * FROM ${name}`)).rows);
  // PostgreSQL stores a short row wherever there is room, so the table's order is not that of the INSERT.
  const keyOf = (row) => JSON.stringify(row.map(spelt));
  const predictions = new Map(result.rows.map((row) => [keyOf(row.slice(0, -1)), row.at(-1)]));
  return given.rows.map((row) => predictions.get(keyOf(row)));
}

const ENGINES = {
  async js({ rule, records, abstain }) {
    const { folder } = workspace({ 'rule.mjs': exportRule(rule, { to: 'js', abstain }) });
    const { predict } = await import(`${folder}/rule.mjs`);
    return records.map((record) => predict(record));
  },
  async python({ rule, columns, rows, abstain }) {
    const { folder } = workspace({ 'rule.py': exportRule(rule, { to: 'python', abstain }) });
    const input = JSON.stringify([columns, rows.map((row) => row.map(spelt))]);
    const result = spawnSync(PYTHON, ['-S', '-W', 'error', '-c', RUN_PYTHON], { cwd: folder, input, encoding: 'utf8' });
    if (result.status !== 0) throw result.error ?? new Error(result.stderr.trim().split('\n').at(-1));
    return JSON.parse(result.stdout);
  },
  duckdb: (given) =>
    runQuery(
      'duckdb',
      async (statement) => {
        const result = await duckdb.runAndReadAll(statement);
        return { names: result.columnNames(), rows: result.getRows() };
      },
      given,
    ),
  postgres: (given) =>
    runQuery(
      'postgres',
      async (statement) => {
        const { fields, rows } = [await postgres.client.query({ text: statement, rowMode: 'array' })].flat().at(-1);
        return { names: fields.map(({ name }) => name), rows };
      },
      given,
    ),
};

describe.each(Object.keys(ENGINES).filter((name) => name !== 'postgres' || hasPostgres))(
  '%s predicts as the library does',
  (engine) => {
    test.for(CASES)('$title', async (given) => {
      if (given.fails) await expect(ENGINES[engine](given)).rejects.toThrow(given.fails);
      else expect(await ENGINES[engine](given)).toEqual(given.expected);
    });
  },
);

test.each(['js', 'python'])('%s throws for an absent column', async (engine) => {
  for (const { rule } of [CASES[0], CASES.at(-2)]) {
    const given = { rule, columns: [['other', 'text']], rows: [['1']], records: [{ other: '1' }] };
    await expect(ENGINES[engine](given)).rejects.toThrow(/no column|KeyError/);
  }
});

test('DuckDB keeps the order of a table that it reads in parallel', async () => {
  await duckdb.run("CREATE TABLE long AS SELECT range AS id, 'w' || range % 10 AS text FROM range(300000)");
  const result = await duckdb.runAndReadAll(exportRule(CASES.at(-3).rule, { to: 'duckdb', table: 'long' }));
  const [ids] = result.getColumns();
  expect([ids.length, ids.findIndex((id, at) => Number(id) !== at)]).toEqual([300_000, -1]);
});

test("DuckDB ignores a column's own collation", async () => {
  await duckdb.run('CREATE TABLE collated (text VARCHAR COLLATE NOACCENT, sender VARCHAR COLLATE NOCASE)');
  await duckdb.run("INSERT INTO collated VALUES ('café', ''), ('cafe', ''), ('', 'Mum'), ('', 'mum')");
  const tokens = [
    { text: 'café', points: 1 },
    { column: 'sender', value: 'Mum', points: 1 },
  ];
  const rule = tokenRule({ text: ['text'], categories: ['sender'] }, 'sum', [{ name: 'yes', start: 0, tokens }]);
  const result = await duckdb.runAndReadAll(exportRule(rule, { to: 'duckdb', table: 'collated', abstain: true }));
  expect(result.getColumns()[2]).toEqual(['yes', null, 'yes', null]);
});

const CUTOFF = { format: 1, kind: 'cutoff', column: 'score', cutoff: 0.5, above: 'yes', below: 'no' };

test.each(Object.keys(ENGINES).filter((name) => name !== 'postgres' || hasPostgres))(
  '%s says what it needs of a formatted number',
  async (engine) => {
    const given = { rule: CUTOFF, columns: [['score', 'text']], rows: [['1,234.5']], records: [{ score: '1,234.5' }] };
    await expect(ENGINES[engine](given)).rejects.toThrow('plain form');
  },
);

test.runIf(hasPostgres)('PostgreSQL compiles no more functions for 200 number columns than for 2', async ({ skip }) => {
  async function functionsFor(width) {
    const numbers = Array.from({ length: width }, (_, at) => `n${at}`);
    const tokens = numbers.map((column) => ({ column, atLeast: 1, points: 1 }));
    const rule = tokenRule({ text: [], categories: [], numbers }, 'sum', [{ name: 'yes', start: 0, tokens }]);
    await postgres.client.query(`CREATE TABLE wide${width} (${numbers.map((name) => `${name} float8`)})`);
    const query = exportRule(rule, { to: 'postgres', table: `wide${width}` });
    await postgres.client.query('SET jit_above_cost = 0');
    const { rows } = await postgres.client.query({ text: `EXPLAIN (FORMAT JSON) ${query}`, rowMode: 'array' });
    await postgres.client.query('RESET jit_above_cost');
    return rows[0][0][0].JIT?.Functions ?? skip('this server has no JIT');
  }
  expect(await functionsFor(200)).toBeLessThanOrEqual(await functionsFor(2));
});
