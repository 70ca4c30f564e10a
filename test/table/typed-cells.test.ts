// What a file says of a cell's type, and of which files and sheets count, holds up to the point of use.

import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, test } from 'vitest';
import { readRows } from '../../src/node.ts';
import { jobspace } from '../support/jobs.ts';
import { book, text } from '../support/workbook.ts';
import { parseCsv } from '../support/workspace.ts';

const CUTOFF = { format: 1, kind: 'cutoff', column: 'x', cutoff: 0, above: 'yes', below: 'no' };

/** A cut-off at 0 gives each number's size as its margin. */
async function numbersIn(file, content, options = {}) {
  const { job, read } = jobspace({ 'rule.json': CUTOFF, [file]: content });
  await job('apply', { rule: 'rule.json', file, out: 'out.jsonl', margin: true, ...options });
  const rows = read('out.jsonl').trim().split('\n').map(JSON.parse);
  return rows.map(({ margin, prediction }) => (prediction === 'yes' ? margin : -margin));
}

async function read(name, content, options = {}) {
  const [notes, { write, path }] = [[], jobspace()];
  for (const [file, bytes] of typeof content === 'object' && !content.length
    ? Object.entries(content)
    : [[name, content]]) {
    mkdirSync(dirname(path(file)), { recursive: true });
    write(file, bytes);
  }
  return [await readRows(name, { ...options, onNote: (note) => notes.push(note) }), notes.join(' ')];
}

describe('numbers', () => {
  test.each([
    ['a.jsonl', '{"x":"0,5"}\n{"x":2.125}\n', [0.5, 2.125]],
    ['a.xlsx', book([text('A1', 'x'), text('A2', '0,5'), '<c><v>2.125</v></c>']), [0.5, 2.125]],
    ['a.csv', 'x\n"$2,500.25"\n($40.00)\n-€3\n12.5%\n', [2500.25, -40, -3, 0.125]],
    ['a.csv', 'id;x\n1;2.500,25 €\n2;3.125\n', [2500.25, 3125]],
  ])('%s %#', async (file, content, numbers) => {
    expect(await numbersIn(file, content)).toEqual(numbers);
  });

  test('a point between semicolons may group thousands, so the mark must be named', async () => {
    const table = 'id;x\n1;2.125\n2;47.500\n3;800\n';
    await expect(numbersIn('a.csv', table)).rejects.toThrow(/point in "2.125".*`decimal`/);
    expect(await numbersIn('a.csv', table, { decimal: ',' })).toEqual([2125, 47_500, 800]);
  });
});

describe('folders', () => {
  const part = (id) => `id,note\n${id},n${id}\n`;

  test('every part that is not hidden counts, its columns are matched by name, and what is left out is named', async () => {
    const files = { 't/part-0.csv': part(1), 't/000000_0': 'note,id\nn2,2\n', 't/.part-0.crc': 'x', 't/plot.png': 'x' };
    const [rows, notes] = await read('t', files);
    expect(rows.map(({ id, note }) => id + note).sort()).toEqual(['1n1', '2n2']);
    expect(notes).toMatch(/Joined 2 files.*Left out.*plot\.png/);
  });

  test('texts are documents, with a row for each file', async () => {
    const files = { 't/a.txt': 'Dear Sir,\n"hello', 't/b/c.md': '# Title\n', 't/d.txt': '', 't/plot.png': 'x' };
    const [rows, notes] = await read('t', files);
    expect(rows.map(({ path, text }) => [`t/${path}`, text])).toEqual(Object.entries(files).slice(0, 3));
    expect(notes).toMatch(/plot\.png.*Read 3 documents/);
  });

  test('texts that share a header are parts, and a README makes no documents of them', async () => {
    const [rows] = await read('t', { 't/a.txt': part(1), 't/b.txt': part(2), 't/README.md': 'About' });
    expect(rows.map(({ note }) => note)).toEqual(['n1', 'n2']);
  });

  test('a part that no commit lists is left out', async () => {
    const list = JSON.stringify({ added: ['part-b.csv'], removed: [] });
    const [rows, notes] = await read('t', { 't/part-a.csv': part(1), 't/part-b.csv': part(2), 't/_committed_7': list });
    expect([rows, notes]).toEqual([[{ id: '2', note: 'n2' }], expect.stringContaining('part-a.csv')]);
  });

  test('joining a training and a test split gets a warning', async () => {
    expect((await read('t', { 't/train-0.csv': part(1), 't/test-0.csv': part(2) }))[1]).toMatch(/Warning: The splits/);
  });
});

describe('workbooks', () => {
  const header = text('A1', 'x');

  test('a formula that was never computed is refused, though it stores 0', async () => {
    const rows = [header, '<c><f>1+1</f><v>0</v></c>'];
    await expect(numbersIn('a.xlsx', book(rows, '', { settings: '<calcPr fullCalcOnLoad="1"/>' }))).rejects.toThrow(
      /formula/,
    );
    expect(await numbersIn('a.xlsx', book(rows))).toEqual([0]);
  });

  test("dates count from 1904 in spite of an extension's element, and a code keeps its zeros", async () => {
    const settings = '<workbookPr date1904="1"/><extLst><x15:workbookPr chartTrackingRefBase="1"/></extLst>';
    const [rows] = await read(
      'a.xlsx',
      book([header, '<c s="1"><v>1</v></c>', '<c s="6"><v>501</v></c>'], '', { settings }),
    );
    expect(rows.map(({ x }) => x)).toEqual(['1904-01-02', '00501']);
  });

  test('a hidden sheet does not compete with the visible one', async () => {
    const hidden = [header, '<c><v>9</v></c>'];
    expect(await numbersIn('a.xlsx', book([header, '<c><v>1</v></c>'], '', { hidden }))).toEqual([1]);
  });

  test('a cell over the limit is refused', async () => {
    await expect(read('a.xlsx', book([header, text('A2', 'x'.repeat(1e7 + 1))]))).rejects.toThrow('over the limit');
  });

  test('text that looks like a formula stays text in a CSV file, and a negative number stays a number', async () => {
    const rows = [header + text('B1', 'note'), `<c><v>-2</v></c>${text('B2', '=SUM(A1)')}`];
    const { job, read } = jobspace({ 'rule.json': CUTOFF, 'a.xlsx': book(rows) });
    await job('apply', { rule: 'rule.json', file: 'a.xlsx', out: 'out.csv' });
    expect(parseCsv(read('out.csv'))).toEqual([{ x: '-2', note: "'=SUM(A1)", prediction: 'no' }]);
  });
});

describe('Parquet', () => {
  const parquet = (columns, more = {}) =>
    new Uint8Array(
      parquetWriteBuffer({ columnData: Object.entries(columns).map(([name, data]) => ({ name, data })), ...more }),
    );

  test('a column that is not used is not decoded', async () => {
    const bytes = parquet(
      { x: [1.5, -2.5], label: ['yes', 'no'], unused: ['first cell', 'other cell'] },
      { codec: 'UNCOMPRESSED', statistics: false },
    );
    // The length in front of a text now reaches far past its page.
    bytes.fill(0x7f, Buffer.from(bytes).indexOf('first cell') - 4, Buffer.from(bytes).indexOf('first cell'));
    const { job } = jobspace({ 'a.parquet': bytes });
    expect((await job('learn', { file: 'a.parquet', score: 'x', label: 'label' })).labelsUsed).toBe(2);
    await expect(readRows('a.parquet')).rejects.toThrow('a.parquet');
  });

  test('a range that pandas keeps as a named index is a column', async () => {
    const value = JSON.stringify({ index_columns: [{ kind: 'range', name: 'id', start: 10, stop: 14, step: 2 }] });
    const [rows] = await read('a.parquet', parquet({ x: [0.5, 1.5] }, { kvMetadata: [{ key: 'pandas', value }] }));
    expect(rows.map(({ id }) => Number(id))).toEqual([10, 12]);
  });
});

test('a draft that a killed run left is removed by the next write, and that of a live run is kept', async () => {
  const [dead, live] = ['out.csv.4194999.tmp', `out.csv.${process.ppid}.tmp`];
  const { job } = jobspace({ 'rule.json': CUTOFF, 'a.csv': 'x\n1\n', [dead]: 'x', [live]: 'x' });
  await job('apply', { rule: 'rule.json', file: 'a.csv', out: 'out.csv' });
  expect([dead, live].map((name) => existsSync(name))).toEqual([false, true]);
});
