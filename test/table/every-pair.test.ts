// Seeded cells go from each format that fewlabel reads to each that it writes, and on to each again. Other programs make the
// sources and read the copies.

import { mkdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { DatabaseSync } from '@photostructure/sqlite';
import fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { jobspace } from '../support/jobs.ts';
import { hasPostgres, usePostgres } from '../support/postgres.ts';
import { book } from '../support/workbook.ts';
import { parseCsv } from '../support/workspace.ts';

const postgres = usePostgres();
const duckdb = await (await DuckDBInstance.create()).connect();
await duckdb.run("SET TimeZone = 'UTC'");

const ROW_COUNT = 60;
const OUTPUTS = ['csv', 'tsv', 'jsonl', 'parquet'];

const times = (fractions) =>
  fc
    .tuple(
      fc.date({ min: new Date('1901-01-01'), max: new Date('2200-01-01'), noInvalidDate: true }),
      fc.constantFrom(...fractions),
    )
    .map(([date, fraction]) => date.toJSON().slice(0, 19) + fraction);
const time = times(['', '.5', '.125', '.000001']);
const bigint = fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map(String);
const decimal = fc.bigInt(-(10n ** 15n), 10n ** 15n).map((whole) => `${whole}.01234567890123456789`);
const AWKWARD = ['"', ',', '\t', '\n', '\r\n', ' ', '\\', "'", '<&', '007', '_x0041_'];

/** The cells of each kind, as they are to be written, and the kind's type in SQL. A text starts as no formula does. */
const KINDS = {
  bigint: [bigint, 'bigint'],
  real: [fc.integer({ min: -99_999, max: 99_999 }).map((whole) => String(whole / 100)), 'real'],
  double: [fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => String(number + 0)), 'double precision'],
  decimal: [decimal, 'numeric(38,20)'],
  boolean: [fc.boolean().map(String), 'boolean'],
  text: [
    fc
      .string({
        unit: fc.oneof(fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 }), fc.constantFrom(...AWKWARD)),
      })
      .map((text) => `a${text}`),
    'text',
  ],
  line: [fc.stringMatching(/^[a-zé][a-zé",']{0,20}$/), 'text'],
  date: [time.map((text) => text.slice(0, 10)), 'date'],
  time: [time.map((text) => text.slice(11)), 'time'],
  timestamp: [time, 'timestamp'],
  instant: [time.map((text) => `${text}Z`), 'timestamptz'],
  // A workbook keeps a time to the millisecond.
  clock: [times(['']).map((text) => text.slice(11)), 'time'],
  moment: [times(['', '.5', '.125']), 'timestamp'],
  uuid: [fc.uuid(), 'uuid'],
  bytes: [fc.uint8Array({ maxLength: 5 }).map((bytes) => `\\xff${Buffer.from(bytes).toString('hex')}`), 'bytea'],
  list: [fc.array(fc.integer(), { minLength: 1 }).map((items) => `[${items}]`), 'integer[]'],
  json: [fc.tuple(bigint, decimal).map(([id, share]) => `{"id":${id},"shares":[${share}]}`), 'json'],
  numbers: [
    fc
      .array(fc.oneof(bigint, decimal, fc.constantFrom('1e400', '1.00000000000000000001')), { minLength: 1 })
      .map((items) => `[${items}]`),
    'json',
  ],
};
const ALL = Object.keys(KINDS);
const BARE_IN_JSON = ['bigint', 'real', 'double', 'decimal', 'boolean', 'list', 'json', 'numbers'];

const columnOf = (kind) =>
  fc.sample(fc.option(KINDS[kind][0], { freq: 10 }), { seed: ALL.indexOf(kind), numRuns: ROW_COUNT });
const CELLS = Object.fromEntries(ALL.map((kind) => [kind, columnOf(kind)]));

/** Each row starts with its number, so that none is empty. */
const rowsOf = (kinds, spelt = (cell) => cell) =>
  Array.from({ length: ROW_COUNT }, (_, id) => [id, ...kinds.map((kind) => spelt(CELLS[kind][id], kind, id))]);

const quoted = (cell) => `'${cell.replaceAll("'", "''")}'`;

function sqlOf(kinds, literals) {
  const rows = rowsOf(kinds, (cell, kind) => (cell === null ? 'NULL' : (literals[kind] ?? quoted)(cell)));
  return `CREATE TABLE t (id integer, ${kinds.map((kind) => `"${kind}" ${KINDS[kind][1]}`)});
    INSERT INTO t VALUES ${rows.map((row) => `(${row})`)};`;
}

const inDuckdb = (path, kinds, then = '') =>
  duckdb.run(
    `ATTACH '${path}' AS made; USE made; ${sqlOf(kinds, { bytes: (cell) => `unhex('${cell.slice(2)}')` })} ${then}; USE memory; DETACH made`,
  );

const delimited = (delimiter) => (file, kinds) =>
  writeFileSync(file, Papa.unparse([['id', ...kinds], ...rowsOf(kinds)], { delimiter }));

function objectsOf(kinds) {
  const rows = rowsOf(kinds, (cell, kind) => `"${kind}": ${BARE_IN_JSON.includes(kind) ? cell : JSON.stringify(cell)}`);
  return rows.map(([id, ...fields]) => `{"id": ${id}, ${fields.join(', ')}}`);
}

function sheetCell(cell, kind, at) {
  if (cell === null) return '';
  const days = (text) => Date.parse(`${text}Z`) / 86_400_000;
  const escaped = cell.replace(/_(?=x0041_)/g, '_x005F_').replace(/[<&\r]/g, (one) => `&#${one.charCodeAt(0)};`);
  const [attribute, value] = {
    double: ['', cell],
    boolean: ['t="b"', Number(cell === 'true')],
    date: ['s="1"', days(`${cell}T00:00`) + 25_569],
    moment: ['s="2"', days(cell) + 25_569],
    clock: ['s="3"', days(`1970-01-01T${cell}`)],
  }[kind] ?? ['t="inlineStr"'];
  return `<c r="${at}" ${attribute}>${value === undefined ? `<is><t xml:space="preserve">${escaped}</t></is>` : `<v>${value}</v>`}</c>`;
}

/** Each has the kinds that it can hold, and makes its file. It may give the options that name the table instead. */
const SOURCES = {
  'in.csv': [ALL, delimited(',')],
  'in.tsv': [ALL, delimited('\t')],
  'in.jsonl': [ALL, (file, kinds) => writeFileSync(file, objectsOf(kinds).join('\n'))],
  'in.json': [ALL, (file, kinds) => writeFileSync(file, `[\n${objectsOf(kinds).join(',\n')}\n]`)],
  'in.parquet': [ALL, (file, kinds) => inDuckdb(':memory:', kinds, `COPY t TO '${resolve(file)}'`).then(() => {})],
  'in.duckdb': [ALL, (file, kinds) => inDuckdb(resolve(file), kinds).then(() => {})],
  'in.sqlite': [
    ['bigint', 'double', 'text', 'bytes'],
    (file, kinds) => {
      const database = new DatabaseSync(file);
      database.exec(sqlOf(kinds, { bytes: (cell) => `x'${cell.slice(2)}'` }));
      database.close();
    },
  ],
  'in.xlsx': [
    ['double', 'boolean', 'text', 'date', 'clock', 'moment'],
    (file, kinds) => {
      const rows = [['id', ...kinds], ...rowsOf(kinds)].map((cells, row) =>
        cells
          .map((cell, at) =>
            sheetCell(cell === null ? null : String(cell), row > 0 && kinds[at - 1], `${'ABCDEFG'[at]}${row + 1}`),
          )
          .join(''),
      );
      writeFileSync(file, book(rows));
    },
  ],
  'in.ris': [
    ['line'],
    (file, kinds) => {
      writeFileSync(
        file,
        rowsOf(kinds)
          .map(([id, line]) => `TY  - JOUR\nAB  - ${id}\n${line ? `TI  - ${line}\n` : ''}ER  - \n`)
          .join('\n'),
      );
      return { columns: ['title'] };
    },
  ],
  documents: [
    ['line'],
    (folder, kinds) => {
      mkdirSync(folder);
      for (const [id, line] of rowsOf(kinds)) writeFileSync(`${folder}/${100 + id}.txt`, line ?? '');
      return { columns: ['text'] };
    },
  ],
  postgres: [
    ALL,
    async (_, kinds) => {
      await postgres.client.query(sqlOf(kinds, { list: (cell) => `'{${cell.slice(1, -1)}}'` }));
      return { file: postgres.address, query: 'SELECT * FROM t ORDER BY id' };
    },
  ],
};

/** The text of each cell in some columns of a copy, with a blank for a null. */
async function cellsIn({ read }, file, columns) {
  if (file.endsWith('sv')) {
    const rows = Papa.parse(read(file), {
      header: true,
      skipEmptyLines: true,
      newline: '\n',
      delimiter: file.endsWith('tsv') ? '\t' : ',',
    }).data;
    return columns.map((name) => rows.map((row) => row[name]));
  }
  if (file.endsWith('jsonl')) {
    // Every number is put in quotes for the parser, which would round it.
    const rows = read(file)
      .trim()
      .split('\n')
      .map((line) =>
        JSON.parse(
          line.replace(/"(?:[^"\\]|\\.)*"|-?\d[\d.e+-]*/g, (token) => (token[0] === '"' ? token : `"#${token}"`)),
        ),
      );
    const textOf = (value) =>
      typeof value === 'string' ? value.replace(/^#/, '') : JSON.stringify(value).replace(/"#([^"]*)"/g, '$1');
    return columns.map((name) => rows.map((row) => textOf(row[name] ?? '')));
  }
  const from = `'${resolve(file)}'`;
  const types = Object.fromEntries((await duckdb.runAndReadAll(`DESCRIBE FROM ${from}`)).getRows());
  const asText = (name) => {
    if (types[name] === 'BLOB') return `'\\x' || lower(hex("${name}"))`;
    if (types[name].startsWith('TIMESTAMP')) return `replace(replace("${name}"::VARCHAR, ' ', 'T'), '+00', 'Z')`;
    return types[name].endsWith('[]') ? `replace("${name}"::VARCHAR, ' ', '')` : `"${name}"::VARCHAR`;
  };
  return (
    await duckdb.runAndReadAll(`SELECT ${columns.map((name) => `coalesce(${asText(name)}, '')`)} FROM ${from}`)
  ).getColumns();
}

/** Programs differ in when they print a float with an exponent, and a workbook's times in their final zeros. */
function comparable(kind, cells) {
  if (kind === 'real' || kind === 'double') return cells.map((cell) => (cell ? Number(cell) : ''));
  return cells.map((cell) => (kind === 'moment' ? cell?.replace(/(?<=\.\d+)0+$|T00:00:00$/, '') : cell) ?? '');
}

test.each(Object.keys(SOURCES).filter((name) => name !== 'postgres' || hasPostgres))(
  'cells from %s are the same in every format, and in every copy of those',
  async (name) => {
    const [space, [kinds, make]] = [jobspace(), SOURCES[name]];
    const { columns = kinds, ...source } = { file: name, ...(await make(name, kinds)) };
    async function copy(from, out) {
      await space.job('sample', { ...from, sample: ROW_COUNT, out });
      const found = await cellsIn(space, out, columns);
      for (const [at, kind] of kinds.entries())
        expect(comparable(kind, found[at]), `${kind} in ${out}`).toEqual(comparable(kind, CELLS[kind]));
    }
    for (const first of OUTPUTS) {
      await copy(source, `copy.${first}`);
      for (const second of OUTPUTS) await copy({ file: `copy.${first}` }, `from-${first}.${second}`);
    }
  },
);

test('a column of doubles from JSON stays one in Parquet, even if they are printed with 17 digits', async () => {
  const lines = [
    '{"a": 0.10000000000000001, "b": [1.2345678901234568e-05, 1.0]}',
    '{"a": 2.5000000000000000000, "b": [2]}',
  ];
  await jobspace({ 'in.jsonl': lines.join('\n') }).job('sample', { file: 'in.jsonl', sample: 2, out: 'out.parquet' });
  const found = await duckdb.runAndReadAll(`SELECT a, b[1] FROM '${resolve('out.parquet')}'`);
  expect(found.getColumns()).toEqual([
    [0.1, 2.5],
    [1.2345678901234568e-5, 2],
  ]);
});

test('the pairs that match writes hold the cells as a copy of each table does', async () => {
  const { job, read } = jobspace();
  await duckdb.run(`COPY (
    SELECT TIMESTAMP '2024-02-29 10:00:00' + to_days(range::INTEGER) AS seen, md5(range::VARCHAR) AS name, (range + 0.7)::FLOAT AS size FROM range(8)
  ) TO '${resolve('left.parquet')}'`);
  await job('sample', { file: 'left.parquet', sample: 8, out: 'left.csv' });
  const rows = parseCsv(read('left.csv'));
  const sizeOf = ({ size }) => `${size}000000000000000000001`;
  writeFileSync(
    'right.jsonl',
    rows
      .map((row) => `{"seen": "${row.seen}", "name": "${row.name}", "size": ${sizeOf(row)}}`)
      .reverse()
      .join('\n'),
  );
  await job('match', {
    left: 'left.parquet',
    right: 'right.jsonl',
    id: 'seen',
    on: ['name', 'size'],
    budget: 0,
    out: 'pairs.csv',
  });
  const pairs = parseCsv(read('pairs.csv')).map(({ left, right, left_size, right_size }) => [
    left,
    right,
    left_size,
    right_size,
  ]);
  expect(pairs.sort()).toEqual(rows.map((row) => [row.seen, row.seen, row.size, sizeOf(row)]));
});
