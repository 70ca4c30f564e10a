import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { pairs } from '../../examples/tables.mjs';
import { randomStream } from '../../src/base/math/random.ts';
import { learn } from '../../src/index.ts';
import { withoutFormula } from '../../src/io/table/output/delimited.ts';
import { ROWS_BEFORE_THREAD } from '../../src/io/table/predictor-thread.ts';
import { sampled } from '../../src/io/table/sample.ts';
import { Notes } from '../../src/io/table/table.ts';
import { tokenRule } from '../../src/rule/rule.ts';
import { parseCsv, workspace } from '../support/workspace.ts';

const RULE = { format: 1, kind: 'cutoff', column: 's', cutoff: 0.5, above: '=HYPERLINK("x")', below: '-1' };

test("no added cell can run as a formula, and the user's own are unchanged", () => {
  const { stdout, stderr } = workspace({ 'rule.json': RULE, 'in.csv': 's;note\n0,9;=1+1\n0,1;@me\n' }).succeed(
    'apply rule.json in.csv',
  );
  expect(parseCsv(stdout).map(Object.values)).toEqual([
    ['0,9', '=1+1', `'${RULE.above}`],
    ['0,1', '@me', '-1'],
  ]);
  expect(stderr).toContain('apostrophe');
  const cells = ['+', '-', '+1', '-0.5', 'a=b', '-1+1', '+A1', ' =A1', '@x'];
  expect(cells.filter((cell) => withoutFormula(cell) !== cell)).toEqual(cells.slice(5));
});

test('JSON Lines keeps types and digits, and a prediction is replaced only when asked', () => {
  const lines = '{"prediction":{"a":[1,2]},"id":9007199254740993,"s":0.1}\n{"s":null}\n';
  const { run, succeed, path } = workspace({ 'rule.json': RULE, 'in.jsonl': lines });
  expect(run('apply rule.json in.jsonl')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('--overwrite'),
  });
  expect(succeed('apply rule.json in.jsonl --overwrite').stdout).toBe('prediction,id,s\n-1,9007199254740993,0.1\n,,\n');
  succeed('apply rule.json in.jsonl --overwrite --out out.jsonl.gz');
  expect(String(gunzipSync(readFileSync(path('out.jsonl.gz'))))).toBe(
    '{"id":9007199254740993,"s":0.1,"prediction":"-1"}\n{"s":null,"prediction":null}\n',
  );
});

test('standard input takes any format', () => {
  const { succeed } = workspace({ 'rule.json': RULE });
  for (const input of ['s\n0.1\n', gzipSync('[{"s": 0.1}]')])
    expect(succeed('apply rule.json -', { input }).stdout).toBe('s,prediction\n0.1,-1\n');
});

test('apply ends quietly when its pipe closes', async () => {
  const { child, ended } = workspace({ 'rule.json': RULE, 'in.csv': `s\n${'0.1\n'.repeat(500_000)}` }).start(
    'apply rule.json in.csv',
  );
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await ended).toMatchObject({ status: 0, stderr: '' });
});

test('a sample is uniform, in order, and keeps the few labelled rows', async () => {
  const counts = Array(10).fill(0);
  for (let seed = 0; seed < 3000; seed++) {
    const table = { notes: new Notes(), batches: [{ rows: counts.map((_, row) => [row]) }] };
    for await (const { rows } of sampled(table, { size: 3, random: randomStream(seed) }).batches) {
      expect(rows.flat()).toEqual(rows.flat().sort());
      for (const [row] of rows) counts[row]++;
    }
  }
  for (const count of counts) expect(Math.abs(count - 900)).toBeLessThan(4 * Math.sqrt(3000 * 0.3 * 0.7));
  const { json, succeed } = workspace({ 'in.csv': pairs(2000) });
  expect(json('learn in.csv --score similarity --label checked --sample 200')).toMatchObject({
    labelsUsed: 40,
    coverage: { rows: 200 },
  });
  expect(parseCsv(succeed('sample in.csv --sample 7').stdout)).toHaveLength(7);
});

test('a label with a full stop or in full-width letters is the same class, and a third class is located', () => {
  const learnFrom = (labels) =>
    learn(
      labels.map((label, s) => ({ s, label })),
      { score: 's', label: 'label' },
    ).rule;
  expect(learnFrom(['no', 'no.', 'ｙｅｓ', 'yes'])).toMatchObject({ above: 'yes', below: 'no' });
  expect(() => learnFrom(['0', '0', '1', '1', '2'])).toThrow('"2", is in row 5');
});

test('a table long enough for a second thread is predicted row for row, and a late fault is still reported', () => {
  const classes = [
    { name: 'cat', start: 0, tokens: [{ text: 'purr', points: 2 }] },
    { name: 'dog', start: 1, tokens: [{ column: 'size', value: 'big', points: 3 }] },
  ];
  const rule = {
    format: 1,
    kind: 'tokens',
    tokeniser: 1,
    text: ['note'],
    categories: ['size'],
    combine: 'sum',
    classes,
  };
  const random = randomStream('thread');
  const pick = (options) => options[Math.floor(random() * options.length)];
  const rows = Array.from({ length: 3 * ROWS_BEFORE_THREAD }, () => [
    pick(['big', 'small', '']),
    pick(['a long purr 😺', 'purring', '']),
  ]);
  const csv = `size,id,note\n${rows.map(([size, note], id) => `${size},${id},${note}\n`).join('')}`;
  const { run, succeed, path } = workspace({ 'rule.json': rule, 'in.csv': csv, 'bad.csv': `${csv}a,b\n` });
  succeed('apply rule.json in.csv --abstain --out out.csv');
  const written = parseCsv(readFileSync(path('out.csv'), 'utf8')).map(({ id, prediction }) => `${id} ${prediction}`);
  expect(written).toEqual(
    rows.map(([size, note], id) => `${id} ${size === 'big' ? 'dog' : note.includes('purr ') ? 'cat' : ''}`),
  );
  expect(run('apply rule.json bad.csv --out out.csv')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`line ${rows.length + 2}`),
  });
});

test('a long table gets the sets of a rule for tags, and its times are still known under another spelling', () => {
  const rule = {
    ...tokenRule({ text: ['note'], categories: ['when'] }, 'each', [
      { name: 'cat', start: 0, tokens: [{ text: 'purr', points: 1 }] },
      { name: 'noon', start: 0, tokens: [{ column: 'when', value: '2024-05-01T12:00:00.000Z', points: 1 }] },
    ]),
    format: 5,
  };
  const kinds = [
    ['purr,2024-05-01T12:00:00Z', 'cat;noon'],
    ['bark,2024-05-01T13:00:00Z', ''],
    ['bark,2024-05-01T12:00:00Z', 'noon'],
    ['purr,', 'cat'],
  ];
  const random = randomStream('tags');
  const rows = Array.from({ length: 2 * ROWS_BEFORE_THREAD }, () => kinds[Math.floor(random() * kinds.length)]);
  const csv = `note,when\n${rows.map(([cells]) => `${cells}\n`).join('')}`;
  const { succeed, path } = workspace({ 'rule.json': rule, 'in.csv': csv });
  succeed('apply rule.json in.csv --out out.csv');
  const written = parseCsv(readFileSync(path('out.csv'), 'utf8')).map(({ prediction }) => prediction);
  expect(written).toEqual(rows.map(([, tags]) => tags));
});
