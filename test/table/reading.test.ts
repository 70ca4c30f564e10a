import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import writeXlsxFile from 'write-excel-file/node';
import { jsonObjects } from '../../src/io/table/formats/json-objects.ts';
import { delimitedRecords } from '../../src/io/table/formats/records.ts';
import { NumberColumns } from '../../src/io/table/number-columns.ts';
import { Notes } from '../../src/io/table/table.ts';
import { readRows } from '../../src/node.ts';
import { workspace } from '../support/workspace.ts';

const ROWS = [
  { text: 'café, €5', label: 'a' },
  { text: 'plain', label: '' },
];
const CSV = 'text,label\n"café, €5",a\nplain,\n';
const JSONL = '{"text":"café, €5","label":"a"}\n\n{"Text":"plain"}\n';

async function read(name, content, options = {}) {
  const notes = [];
  const rows = await readRows(workspace({ [name]: content }).path(name), {
    columns: ['text', 'label'],
    onNote: (note) => notes.push(note),
    ...options,
  });
  return { rows: rows.map(({ text, label }) => ({ text, label })), notes: notes.join(' ') };
}

test.each([
  ['semicolons', 'a.csv', 'text;label\ncafé, €5;a\nplain;'],
  ['tabs under another name', 'a.txt', 'text\tlabel\ncafé, €5\ta\nplain\t\n'],
  ['a byte-order mark', 'a.csv', `\ufeff${CSV}`],
  ['UTF-16', 'a.csv', Buffer.from(`\ufeff${CSV}`, 'utf16le')],
  ['mixed line ends', 'a.csv', 'label,text\r\na,"café, €5"\r,plain\n'],
  ['doubled carriage returns', 'a.csv', CSV.replaceAll('\n', '\r\r\n')],
  ['a header in other case and spacing', 'a.csv', CSV.replace('text,label', ' TEXT , Label')],
  ['empty columns', 'a.csv', ',text,label,,\n,"café, €5",a\n,plain,,,,,\n'],
  ['gzip', 'a.csv.gz', gzipSync(CSV)],
  ['JSON Lines', 'a.jsonl', JSONL],
  ['gzipped JSON Lines with no extension', 'a', gzipSync(JSONL)],
  ['a JSON array', 'a.json', JSON.stringify(ROWS, null, 2)],
  ["Python's NaN", 'a.jsonl', JSONL.replace('"plain"', '"plain","label":NaN')],
])('%s', async (_, name, content) => {
  expect((await read(name, content)).rows).toEqual(ROWS);
});

test('what is left out is counted aloud', async () => {
  const { rows, notes } = await read(
    'a.csv',
    'sep=,\nMy text, as of today\n\ntext,label\n"café, €5",a\n,\n\ntext,label\nplain,\n',
  );
  expect([rows, notes]).toEqual([
    ROWS,
    'Left out 2 title lines. Left out 2 empty rows. Left out 1 repeated header line.',
  ]);
});

test.each([
  [
    Buffer.from('text,label\n"caf\xe9, \x805",a\nplain,\n', 'latin1'),
    /line 2: .*`encoding/,
    { encoding: 'windows-1252' },
  ],
  [Buffer.from(CSV, 'utf16le').subarray(0, 22), /`encoding: "utf-16le"`/, undefined],
  ['text~label\ncafé, €5~a\nplain~\n', /`delimiter`/, { delimiter: '~' }],
  ['text,label\nx,"café, €5",a\ny,plain,\n', /line 2: .*`rowNames`/, { rowNames: true }],
])('an ambiguous file names the option that settles it (%#)', async (content, message, options) => {
  await expect(read('a.csv', content)).rejects.toThrow(message);
  if (options) expect((await read('a.csv', content, options)).rows).toEqual(ROWS);
});

test("a data row that holds a column's name is not taken for the header", async () => {
  const { path } = workspace({
    'named.csv': 'id,type,body\n1,mail,\n2,text,hello\n3,mail,bye\n',
    'bare.csv': '1,0.5,a\n2,0.7,b\n3,0.1,a\n',
  });
  await expect(readRows(path('named.csv'), { columns: ['text'] })).rejects.toThrow('no column "text"');
  await expect(readRows(path('bare.csv'), { columns: ['2'] })).rejects.toThrow('`header: false`');
});

test('stray quotes are refused or pointed out, and --no-quotes reads them', async () => {
  const [broken, swallowed] = ['text\tlabel\n"Hi" she said\ta\n', 'text\tlabel\n"one\ta\ntwo"\tb\n'];
  await expect(read('a.tsv', broken)).rejects.toThrow(/line 2: .*`quotes: false`/);
  expect((await read('a.tsv', swallowed)).notes).toContain('`quotes: false`');
  expect((await read('a.tsv', swallowed, { quotes: false })).rows.map(({ text }) => text)).toEqual(['"one', 'two"']);
});

test("R's row numbers shift no column", async () => {
  const lines = [1, 2, 3, 4, 5].map((row) => `"${row}","t${row}","a"\n`);
  expect((await read('a.txt', `"text","label"\n${lines.join('')}`)).rows[4]).toEqual({ text: 't5', label: 'a' });
});

test('without a header columns go by number, and one column is never split', async () => {
  const { path } = workspace({ 'bare.csv': 'a;0,5\nb;0,7\n', 'one.csv': 'text\nhello, you\n\nbye\n\n' });
  await expect(readRows(path('bare.csv'), { columns: ['2'] })).rejects.toThrow('`header: false`');
  expect((await readRows(path('bare.csv'), { header: false })).map((row) => row[2])).toEqual(['0,5', '0,7']);
  expect((await readRows(path('one.csv'), { columns: ['text'] })).map(({ text }) => text)).toEqual([
    'hello, you',
    '',
    'bye',
  ]);
});

test('a workbook gives the sheet with the named columns, or asks which', async () => {
  const table = [['Report'], [], ['text', 'label'], ['café, €5', 'a'], ['plain', null]];
  const bookOf = (...sheets) => writeXlsxFile(sheets.map((data, at) => ({ data, sheet: `S${at}` }))).toBuffer();
  expect((await read('a.xlsx', await bookOf([['notes']], table))).rows).toEqual(ROWS);
  const twice = await bookOf(
    [
      ['text', 'label'],
      ['x', 1],
    ],
    table,
  );
  await expect(read('a.xlsx', twice)).rejects.toThrow(/"S0" and "S1".*`sheet`/);
  expect((await read('a.xlsx', twice, { sheet: 's0' })).rows).toEqual([{ text: 'x', label: '1' }]);
});

test('Parquet from DuckDB keeps every row of every group, and all the digits of an integer', async () => {
  const { path } = workspace();
  const database = await (await DuckDBInstance.create()).connect();
  const query = "select 9007199254740993 + i as id, if(i % 2 = 0, '好' || i, null) as text from range(5000) t(i)";
  await database.run(`copy (${query}) to '${path('a.parquet')}' (compression zstd, row_group_size 2048)`);
  const expected = Array.from({ length: 5000 }, (_, i) => ({
    id: String(9007199254740993n + BigInt(i)),
    text: i % 2 ? '' : `好${i}`,
  }));
  expect(await readRows(path('a.parquet'))).toEqual(expected);
});

/** An archive whose directory claims a huge entry. */
function hugeWorkbook() {
  const bytes = Buffer.from(zipSync({ 'xl/worksheets/sheet1.xml': randomBytes(600_000) }));
  bytes.writeUInt32LE(5e8, bytes.lastIndexOf('PK\x01\x02') + 24);
  return bytes;
}

test.each([
  ['a.xls', () => Buffer.from('d0cf11e0a1b11ae1', 'hex'), /save as xlsx/],
  ['a.xlsx', hugeWorkbook, /limit of 400 MB/],
  ['a.parquet', () => 'PAR1 and no more', /cannot be read as Parquet/],
  ['a.csv.gz', () => gzipSync(CSV.repeat(50)).subarray(0, 40), /damaged or incomplete gzip/],
  ['a.json', () => '[{"text":"a","label":"b"},', /never closed/],
  ['a.jsonl', () => `${JSONL}{"text":1,}\n`, /line 4: this is not valid JSON/],
  ['quote.csv', () => `${CSV}"open,a\n${'some row,a\n'.repeat(3e6)}`, /line 4: .*limit of 30,000,000.*`quotes: false`/],
  ['cell.csv', () => `${CSV}${'x'.repeat(1e7 + 1)},a\n`, /line 4: a cell is over the limit/],
])('%s is refused with its cause', async (name, content, message) => {
  await expect(read(name, content())).rejects.toThrow(message);
});

async function* inChunks(text, size) {
  for (let at = 0; at < text.length; at += size) yield text.slice(at, at + size);
}

test('cells and objects survive any line ends and any cut into chunks', async () => {
  const cell = fc.string({ unit: fc.constantFrom(...'a ,"\n\r\\{}é') });
  const rows = fc.array(fc.tuple(cell, cell, fc.constantFrom('\n', '\r\n', '\r')), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(rows, fc.integer({ min: 1, max: 9 }), async (lines, size) => {
      const cells = lines.map(([first, second]) => [first, second]);
      const csv = lines
        .map(([first, second, end]) => [first, second].map((text) => `"${text.replaceAll('"', '""')}"`).join() + end)
        .join('');
      const found = { csv: [], json: [] };
      for await (const batch of delimitedRecords(inChunks(csv, size), ',', { options: {}, notes: new Notes() }))
        found.csv.push(...batch.rows);
      for await (const objects of jsonObjects(inChunks(JSON.stringify(cells.map((row) => ({ row }))), size), '')) {
        found.json.push(...objects.map(({ text }) => JSON.parse(text).row));
      }
      expect(found).toEqual({ csv: cells, json: cells });
    }),
    { numRuns: 500 },
  );
});

test.each([
  [['1,234', '0,5', '1.234,5', '7', 'NA'], undefined, ',', ['1.234', '0.5', '1234.5', '7', 'NA']],
  [['1,234', '0.5', '−2', '1 000.5'], undefined, ',', ['1234', '0.5', '-2', '1000.5']],
  [['1,234'], undefined, ';', ['1.234']],
  [['1,234'], '.', ';', ['1234']],
  [['1,234'], undefined, ',', /`decimal`/],
  [['0,5', '0.7'], undefined, ';', /other rows use/],
])('the scores %j, with --decimal %s and separator %s', (cells, mark, delimiter, expected) => {
  const numbers = new NumberColumns({ columns: ['score'], delimiter }, [0], mark);
  const batch = { rows: cells.map((cell) => [cell]) };
  numbers.study(batch);
  const convert = () => cells.map((_, row) => numbers.plain(batch, row, 0));
  if (expected instanceof RegExp) expect(convert).toThrow(expected);
  else expect(convert()).toEqual(expected);
});
