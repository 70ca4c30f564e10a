// A cell that is only copied never changes, and a value has one spelling whatever it was stored in.

import { readFileSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { DatabaseSync } from '@photostructure/sqlite';
import { int32, Table, tableToIPC } from '@uwdata/flechette';
import fc from 'fast-check';
import { parquetMetadata } from 'hyparquet';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { audit, exportRule, predict } from '../../src/index.ts';
import { readRows, writeRule } from '../../src/node.ts';
import { jobspace } from '../support/jobs.ts';
import { hasPostgres, usePostgres } from '../support/postgres.ts';
import { parseCsv } from '../support/workspace.ts';

const postgres = usePostgres();
const CUTOFF = { format: 1, kind: 'cutoff', column: 'x', cutoff: 0, above: 'yes', below: 'no' };

async function inDuckdb(sql, path = ':memory:') {
  const instance = await DuckDBInstance.create(path);
  const connection = await instance.connect();
  const rows = (await connection.runAndReadAll(sql)).getRows();
  connection.closeSync();
  instance.closeSync();
  return rows;
}

function inSqlite(sql) {
  const database = new DatabaseSync('in.sqlite');
  database.exec(sql);
  database.close();
  return 'in.sqlite';
}

/** The column `cell` as each format of output holds it, with Parquet read by DuckDB. */
async function copies({ job, read, path }, file) {
  for (const out of ['out.csv', 'out.jsonl', 'out.parquet']) await job('sample', { file, sample: 5000, out });
  return {
    csv: parseCsv(read('out.csv')).map(({ cell }) => cell),
    json: read('out.jsonl').match(/(?<="cell":).*(?=\}$)/gm),
    parquet: (await inDuckdb(`SELECT cell::VARCHAR FROM '${path('out.parquet')}'`)).flat(),
  };
}

describe('from DuckDB', () => {
  const LONG = '12345678901234567891';
  const HUGE = String(2n ** 127n - 1n);
  // Each case has a value, its text, its JSON if that differs, and what journals have known its row by.
  const READABLE = [
    ["TIMESTAMP '2024-02-29 10:00:00'", '2024-02-29T10:00:00', '"2024-02-29T10:00:00"', '2024-02-29T10:00:00.000Z'],
    [
      "[{'at': TIMESTAMP_MS '2024-02-29 10:00:00.5'}]",
      '[{"at":"2024-02-29T10:00:00.5"}]',
      undefined,
      '[{"at":"2024-02-29T10:00:00.500Z"}]',
    ],
    ['0.7::FLOAT', '0.7', undefined, '0.699999988079071'],
    ["DATE 'infinity'", 'infinity', '"infinity"', ''],
    ["TIMESTAMP '-infinity'", '-infinity', '"-infinity"', ''],
    [`'{"id":${LONG}}'::JSON`, `{"id":${LONG}}`, undefined, '{"id":12345678901234567000}'],
    [`[${LONG}::HUGEINT]`, `["${LONG}"]`, undefined, '[12345678901234567000]'],
    ["INTERVAL '1500 microseconds'", '00:00:00.0015', '"00:00:00.0015"', 'P0M0DT0.001S'],
    ["INTERVAL '2 days'", 'P0M2DT0S', '"P0M2DT0S"', 'P0M2DT0S'],
  ];
  const BEYOND_PARQUET = [
    [`${HUGE}::HUGEINT`, HUGE, `"${HUGE}"`, HUGE],
    ["INTERVAL '-1 day'", '-1 day', '"-1 day"', '-1 day'],
  ];

  test.each([[READABLE], [BEYOND_PARQUET]])(
    'odd cells are copied exactly, and rows keep their identities %#',
    async (cases) => {
      const { job, path, read } = jobspace();
      const texts = await inDuckdb(
        `CREATE TABLE t AS SELECT ${cases.map(([value], at) => `${value} AS c${at}`)}; SELECT COLUMNS(*)::VARCHAR FROM t`,
        path('in.db'),
      );
      for (const out of ['out.csv', 'out.jsonl', 'out.parquet']) await job('sample', { file: 'in.db', sample: 1, out });
      expect(Object.values(parseCsv(read('out.csv'))[0])).toEqual(cases.map(([, text]) => text));
      expect(read('out.jsonl')).toBe(`{${cases.map(([, text, json], at) => `"c${at}":${json ?? text}`)}}\n`);
      expect(await inDuckdb(`SELECT COLUMNS(*)::VARCHAR FROM '${path('out.parquet')}'`)).toEqual(texts);
      expect(Object.values((await readRows('in.db'))[0])).toEqual(cases.map((one) => one[3]));
    },
  );

  test('exact cells stay with their rows through many batches, and in a folder', async () => {
    const { job, path, read } = jobspace({ 'rule.json': CUTOFF });
    await inDuckdb(
      `CREATE TABLE t AS SELECT range AS x, [range::HUGEINT + ${LONG}] AS cell FROM range(2100);
      COPY (SELECT 1 AS x, 'a' AS part, DATE 'infinity' AS cell) TO '${path('parts')}' (FORMAT parquet, PARTITION_BY part)`,
      path('in.db'),
    );
    await job('apply', { rule: 'rule.json', file: 'in.db', out: 'out.csv' });
    expect(parseCsv(read('out.csv')).filter(({ x, cell }) => cell !== `["${BigInt(LONG) + BigInt(x)}"]`)).toEqual([]);
    await job('apply', { rule: 'rule.json', file: 'parts', out: 'out.csv' });
    expect(read('out.csv')).toBe('x,cell,part,prediction\n1,infinity,a,yes\n');
  });
});

describe('from SQLite', () => {
  test('a text keeps what follows a NUL', async () => {
    const space = jobspace();
    const file = inSqlite(`CREATE TABLE t (x, cell); INSERT INTO t VALUES (1, 'é' || char(0) || 'b'), (2, 'c')`);
    expect(await copies(space, file)).toEqual({
      csv: ['é\0b', 'c'],
      json: ['"é\\u0000b"', '"c"'],
      parquet: ['é\0b', 'c'],
    });
    expect((await readRows(file))[0].cell).toBe('é');
  });

  test.each([1, 2000])('%i long integers before a fraction keep their digits', async (count) => {
    const space = jobspace();
    const file = inSqlite(`CREATE TABLE t (cell); INSERT INTO t VALUES ${'(9007199254740993),'.repeat(count)} (1.5)`);
    expect((await copies(space, file)).parquet.slice(-2)).toEqual(['9007199254740993', '1.5']);
  });

  test('a view may put strings in double quotes, though a query may not', async () => {
    jobspace();
    const file = inSqlite(`CREATE TABLE t (x); INSERT INTO t VALUES (1), (2); PRAGMA writable_schema = ON;
      CREATE VIEW v AS SELECT x, "big" AS size FROM t`);
    expect(await readRows(file, { table: 'v' })).toEqual(['1', '2'].map((x) => ({ x, size: 'big' })));
    expect(await readRows(file, { query: 'SELECT "x" FROM v ORDER BY x DESC' })).toEqual([{ x: '2' }, { x: '1' }]);
    await expect(readRows(file, { query: 'SELECT "sise" FROM v' })).rejects.toThrow('no such column: sise');
  });
});

test.runIf(hasPostgres)("PostgreSQL's own error is given unless the query writes", async () => {
  const read = (query) => readRows(postgres.address, { query });
  for (const name of ['pinto_beans', '"must not contain"'])
    await expect(read(`SELECT ${name}`)).rejects.toThrow('does not exist');
  await expect(read('SELECT 1 INTO made')).rejects.toThrow('only reads');
});

describe("Parquet's notes", () => {
  async function notesAfter(key, value, options = {}) {
    const columnData = ['x', 'label'].map((name) => ({ name, data: [1], type: 'INT32' }));
    const bytes = new Uint8Array(parquetWriteBuffer({ columnData, kvMetadata: [{ key, value }] }));
    await jobspace({ 'rule.json': CUTOFF, 'in.parquet': bytes }).job('apply', {
      rule: 'rule.json',
      file: 'in.parquet',
      out: 'out.parquet',
      ...options,
    });
    return parquetMetadata(new Uint8Array(readFileSync('out.parquet')).buffer).key_value_metadata ?? [];
  }

  test("Hugging Face's names of classes are kept, unless their column is replaced", async () => {
    const note = JSON.stringify({ info: { features: { label: { names: ['ham', 'spam'], _type: 'ClassLabel' } } } });
    expect(await notesAfter('huggingface', note)).toEqual([{ key: 'huggingface', value: note }]);
    expect((await notesAfter('huggingface', note, { column: 'label', overwrite: true }))[0].value).not.toContain(
      'spam',
    );
  });

  test('an Arrow schema with 128-bit integers does not stop the copy', async () => {
    const fields = [{ name: 'label', type: { ...int32(), bitWidth: 128 }, nullable: true }];
    const schema = Buffer.from(tableToIPC(new Table({ fields }, []), { format: 'stream' })).toString('base64');
    expect(await notesAfter('ARROW:schema', schema)).toEqual([]);
    expect(await readRows('out.parquet')).toEqual([{ x: '1', label: '1', prediction: 'yes' }]);
  });
});

test.runIf(hasPostgres)('typed cells are written alike from each engine, directly or by way of Parquet', async () => {
  const time = fc
    .tuple(
      fc.date({ min: new Date('1600-01-01'), max: new Date('9000-01-01'), noInvalidDate: true }),
      fc.constantFrom('', '.5', '.120', '.000001'),
    )
    .map(([date, fraction]) => date.toJSON().slice(0, 19) + fraction);
  const kinds = {
    bigint: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
    real: fc.integer({ min: -99_999, max: 99_999 }).map((whole) => whole / 100),
    'double precision': fc.integer().map((whole) => whole / 7),
    'numeric(30,4)': fc.bigInt(-(10n ** 25n), 10n ** 25n).map((whole) => `${whole}.0250`),
    boolean: fc.boolean(),
    text: fc.string({ unit: 'grapheme' }),
    date: time.map((text) => text.slice(0, 10)),
    time: time.map((text) => text.slice(11)),
    timestamp: time,
    timestamptz: time.map((text) => `${text}+02`),
    uuid: fc.uuid(),
  };
  const rows = fc.sample(fc.tuple(...Object.values(kinds).map((kind) => fc.option(kind))), { seed: 1, numRuns: 200 });
  const literal = (cell) => (cell === null ? 'NULL' : `'${String(cell).replaceAll("'", "''")}'`);
  const sql = `CREATE TABLE typed (${Object.keys(kinds).map((type, at) => `c${at} ${type}`)});
    INSERT INTO typed VALUES ${rows.map((row) => `(${row.map(literal)})`)}`;
  const { job, path, read } = jobspace();
  await Promise.all([postgres.client.query(sql), inDuckdb(sql, path('in.db'))]);
  const written = [];
  for (const source of [postgres.address, 'in.db'].map((file) => ({ file, table: 'typed' }))) {
    await job('sample', { ...source, sample: 200, out: 'copy.parquet' });
    const changed = `FROM typed EXCEPT ALL FROM '${path('copy.parquet')}'`;
    expect(await inDuckdb(changed, path('in.db'))).toEqual([]);
    for (const from of [source, { file: 'copy.parquet' }]) {
      for (const out of ['out.csv', 'out.jsonl']) await job('sample', { ...from, sample: 200, out });
      written.push([read('out.csv'), read('out.jsonl')].flatMap((text) => text.split('\n')));
    }
  }
  for (const lines of written) expect(lines).toEqual(written[0]);
});

describe('a category that is a time or a float32', () => {
  const ROWS = `CREATE TABLE sized (id integer, size real, seen timestamp, sent timestamptz, truth text);
    INSERT INTO sized VALUES (1, 0.7, NULL, NULL, 'yes'), (2, NULL, '2024-02-29 10:00:00', NULL, 'yes'),
      (3, NULL, NULL, '2024-02-29 12:00:00.5+02', 'yes'), (4, 0.8, '2024-02-29 10:00:01', '2024-02-29 10:00:00.5+02', 'no')`;
  const TRUTH = ['yes', 'yes', 'yes', 'no'];
  const COLUMNS = ['size', 'seen', 'sent'];
  const ruleWith = (values) => ({
    format: 1,
    kind: 'tokens',
    tokeniser: 1,
    combine: 'sum',
    text: [],
    categories: COLUMNS,
    classes: [
      { name: 'no', start: 1, tokens: [] },
      { name: 'yes', start: 0, tokens: values.map((value, at) => ({ column: COLUMNS[at], value, points: 2 })) },
    ],
  });
  const PLAIN = ruleWith(['0.7', '2024-02-29T10:00:00', '2024-02-29T10:00:00.5Z']);
  const PADDED = ruleWith(['0.699999988079071', '2024-02-29T10:00:00.000Z', '2024-02-29T10:00:00.500Z']);

  test.runIf(hasPostgres)('matches in apply and in SQL, whichever table the rule came from', async () => {
    const { job, path, read, write } = jobspace();
    await Promise.all([postgres.client.query(`SET TimeZone = 'Asia/Tokyo'; ${ROWS}`), inDuckdb(ROWS, path('in.db'))]);
    for (const rule of [PLAIN, PADDED]) {
      write('rule.json', rule);
      for (const file of [postgres.address, 'in.db']) {
        await job('apply', { rule: 'rule.json', file, table: 'sized', out: 'out.csv' });
        expect(parseCsv(read('out.csv')).map(({ prediction }) => prediction)).toEqual(TRUTH);
      }
      const { rows } = await postgres.client.query(exportRule(rule, { to: 'postgres', table: 'sized' }));
      expect(rows.map(({ prediction }) => prediction)).toEqual(TRUTH);
      const found = await inDuckdb(exportRule(rule, { to: 'duckdb', table: 'sized' }), path('in.db'));
      expect(found.map((row) => row.at(-1))).toEqual(TRUTH);
    }
  });

  test('an audit predicts as apply does, and knows the rows alike under any rule', async () => {
    const { job, path } = jobspace({ 'plain.json': PLAIN, 'padded.json': PADDED });
    await inDuckdb(`${ROWS}; COPY sized TO '${path('in.parquet')}'`);
    const hashes = new Set();
    for (const rule of ['plain.json', 'padded.json']) {
      const { mistakes, certificate, journal } = await job('audit', {
        rule,
        file: 'in.parquet',
        answersFrom: 'truth',
        budget: 4,
      });
      expect(mistakes).toEqual([]);
      expect((await job('verify', { journal, file: 'in.parquet' })).follows).toBe(true);
      hashes.add(certificate.tableHash);
    }
    expect(hashes.size).toBe(1);
  });

  test('a rule from Parquet predicts the same on its copy in CSV', async () => {
    const { job, path, read } = jobspace({ 'rule.json': PADDED });
    await inDuckdb(`${ROWS}; COPY sized TO '${path('in.parquet')}'`);
    await job('apply', { rule: 'rule.json', file: 'in.parquet', out: 'copy.csv' });
    await job('apply', { rule: 'rule.json', file: 'copy.csv', out: 'again.csv', column: 'again' });
    const rows = read('again.csv').trim().split(/\r?\n/).slice(1);
    expect(rows.map((row) => row.split(',').at(-1))).toEqual(TRUTH);
  });

  test('other text is matched as it stands, with a warning', async () => {
    const { job, read } = jobspace({ 'rule.json': PLAIN, 'in.csv': 'size,seen,sent\n0.70,,\n' });
    const { notes } = await job('apply', { rule: 'rule.json', file: 'in.csv', out: 'out.csv' });
    expect([read('out.csv'), notes]).toEqual([
      expect.stringContaining('0.70,,,no'),
      expect.stringContaining('has "0.70" where'),
    ]);
  });

  test("matches in the library, as a Date, a widened number or a file's text", async () => {
    const { path } = jobspace();
    await inDuckdb(`${ROWS}; COPY sized TO '${path('in.parquet')}'`);
    const blank = { size: null, seen: null, sent: null };
    const objects = [
      { size: Math.fround(0.7) },
      { seen: new Date('2024-02-29T10:00:00Z') },
      { sent: new Date('2024-02-29T12:00:00.5+02:00') },
      { size: Math.fround(0.8), seen: new Date('2024-02-29T10:00:01Z') },
    ].map((row, at) => ({ ...blank, ...row, truth: TRUTH[at] }));
    for (const rule of [PLAIN, PADDED])
      for (const rows of [objects, await readRows('in.parquet')]) {
        expect(rows.map((row) => predict(rule, row))).toEqual(TRUTH);
        expect((await audit(rule, rows, { budget: 4 }, ({ truth }) => truth)).mistakes).toEqual([]);
      }
  });

  test('two long codes that round to one float32 stay apart', async () => {
    const { job, read } = jobspace({ 'in.csv': 'size,seen,sent\n123456790,,\n123456792,,\n' });
    for (const [code, expected] of [
      ['123456790', ['yes', 'no']],
      ['123456792', ['no', 'yes']],
    ]) {
      await writeRule('rule.json', ruleWith([code]));
      await job('apply', { rule: 'rule.json', file: 'in.csv', out: 'out.csv' });
      expect(parseCsv(read('out.csv')).map(({ prediction }) => prediction)).toEqual(expected);
    }
  });
});

test.each([
  [{ cutoff: 0.7 }, ['no', 'no', 'yes', 'yes']],
  [{ format: 2, cutoff: 0.55, abstainBelow: 0.15 }, ['no', '', 'yes', 'yes']],
])('a float32 score meets %j as its copy in CSV does', async (fields, expected) => {
  const rule = { ...CUTOFF, ...fields };
  const { job, path, read } = jobspace({ 'rule.json': rule });
  await inDuckdb(
    `CREATE TABLE t (x real, truth text); INSERT INTO t VALUES (0.4, 'no'), (0.6999999, 'no'), (0.7, 'yes'), (0.8, 'yes');
    COPY t TO '${path('in.parquet')}'; COPY t TO '${path('in.csv')}'`,
    path('in.db'),
  );
  const abstain = 'abstainBelow' in rule;
  for (const file of ['in.csv', 'in.parquet', 'in.db']) {
    await job('apply', { rule: 'rule.json', file, out: 'out.csv', abstain });
    expect(
      parseCsv(read('out.csv')).map(({ prediction }) => prediction),
      file,
    ).toEqual(expected);
    expect(
      (await readRows(file)).map((row) => predict(rule, row, { abstain }) ?? ''),
      file,
    ).toEqual(expected);
  }
  const asked = { rule: 'rule.json', file: 'in.parquet', answersFrom: 'truth', budget: 4, abstain };
  const { mistakes, journal } = await job('audit', asked);
  expect([mistakes, (await job('verify', { journal, file: 'in.parquet' })).follows]).toEqual([[], true]);
});
