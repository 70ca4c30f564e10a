import { copyFileSync, readdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { writeRule } from '../../src/node.ts';
import { jobspace, scoredRows } from '../support/jobs.ts';

const RULE = { format: 1, kind: 'cutoff', column: 'score', cutoff: 0.5, above: 'yes', below: 'no' };
const FILES = { 'in.csv': scoredRows(300), 'given.json': RULE, 'next.json': { ...RULE, cutoff: 0.6 } };
const ASKED = { file: 'in.csv', answersFrom: 'truth', budget: 10 };
const LEARNED = { file: 'in.csv', score: 'score', label: 'truth' };

/** Each job that writes, with options that would work, and those of them that name a file to write. */
const WRITERS = [
  ['learn', LEARNED, ['out', 'doubts']],
  ['ask', { ...ASKED, score: 'score' }, ['out', 'doubts', 'journal', 'report']],
  [
    'label',
    { ...ASKED, score: 'score', accuracy: 0.8, out: 'out.csv' },
    ['out', 'rule', 'doubts', 'journal', 'report'],
  ],
  ['audit', { ...ASKED, rule: 'given.json', accuracy: 0.8 }, ['out', 'journal', 'report']],
  ['count', ASKED, ['report', 'journal']],
  ['diff', { ...ASKED, old: 'given.json', new: 'next.json' }, ['journal', 'report']],
  ['apply', { file: 'in.csv', rule: 'given.json' }, ['out']],
  ['export', { rule: 'given.json', to: 'duckdb' }, ['out']],
  ['simulate', LEARNED, ['report']],
  ['sample', { file: 'in.csv', sample: 5 }, ['out']],
  ['reproduce', {}, ['report']],
].flatMap(([job, options, names]) => names.map((name) => [job, name, options]));

const contents = () => readdirSync('.').map((name) => [name, readFileSync(name, 'base64')]);

test.each(WRITERS)(
  '%s refuses as its %s a database, a part of one, or a foreign extension',
  async (name, key, options) => {
    const { job, path } = jobspace(FILES);
    const sqlite = new DatabaseSync('store');
    onTestFinished(() => sqlite.close());
    sqlite.exec('PRAGMA journal_mode = WAL; CREATE TABLE t (x); INSERT INTO t VALUES (1)');
    (await DuckDBInstance.create(path('duck'))).closeSync();
    copyFileSync('store-wal', 'copied-log');
    symlinkSync('store-shm', 'link');
    const disguised = ['csv', 'json', 'jsonl', 'html', 'sql'].map((extension) => `hidden.${extension}`);
    for (const copy of disguised) copyFileSync('store', copy);
    const before = contents();
    const refusal = (file) =>
      job(name, { ...options, [key]: file }).then(
        () => 'written',
        (error) => error,
      );
    for (const file of ['store', 'store-wal', 'store-shm', 'store-journal', 'duck', 'copied-log', 'link'])
      expect(await refusal(file), file).toMatchObject({ option: key, message: expect.stringContaining('a database') });
    for (const file of [
      ...disguised,
      'duck.wal',
      'new.sqlite',
      'new.DB',
      'new.db.gz',
      'new.xlsx',
      'new.txt',
      'new.csv.zip',
    ])
      expect(await refusal(file), file).toMatchObject({ name: 'InputError', option: key });
    expect(contents()).toEqual(before);
  },
);

test('the library does not save a rule over a database', async () => {
  jobspace();
  const sqlite = new DatabaseSync('store');
  sqlite.exec('CREATE TABLE t (x)');
  sqlite.close();
  await expect(writeRule('store', RULE)).rejects.toThrow(/a database/);
});

test("an export is refused another language's extension", async () => {
  const { job } = jobspace(FILES);
  await expect(job('export', { rule: 'given.json', to: 'python', out: 'rule.sql' })).rejects.toThrow(/in \.py\./);
});

test('a name with no extension and a device are written, and a rule or a journal goes on under any name', async () => {
  const { job, read, answers } = jobspace(FILES);
  for (const out of ['plain', 'UPPER.CSV', ...(process.platform === 'win32' ? [] : ['/dev/null'])])
    await job('apply', { file: 'in.csv', rule: 'given.json', out });
  expect([read('plain').split('\n')[0], read('UPPER.CSV')]).toEqual(['id,score,truth,prediction', read('plain')]);
  await job('ask', { ...ASKED, score: 'score', budget: 3, out: 'rule', journal: 'my-journal' });
  renameSync('rule', 'rule.v1');
  renameSync('my-journal', 'answers.log');
  await job('ask', { ...ASKED, score: 'score', budget: 5, out: 'rule.v1', journal: 'answers.log' });
  expect(answers('answers.log')).toHaveLength(5);
});

test('a rule or a matcher replaces only its own kind of file, even a broken one', async () => {
  const others = {
    'settings.json': { $schema: 'x', name: 'mine' },
    'pod.json': { kind: 'Pod' },
    'rows.json': '[{"a":1}]',
  };
  const { job, read, write } = jobspace({ ...FILES, ...others });
  const matching = { left: 'in.csv', on: ['truth'], budget: 0, out: 'matched.csv' };
  await job('match', { ...matching, rule: 'matcher.json' });
  const before = contents();
  for (const [name, key, options, ofOtherKind] of [
    ['learn', 'out', LEARNED, 'matcher.json'],
    ['label', 'rule', { ...ASKED, score: 'score', accuracy: 0.8, out: 'out.csv' }, 'matcher.json'],
    ['audit', 'out', { ...ASKED, rule: 'given.json' }, 'matcher.json'],
    ['match', 'rule', matching, 'given.json'],
  ])
    for (const file of [...Object.keys(others), ofOtherKind])
      await expect(job(name, { ...options, [key]: file }), `${name} ${file}`).rejects.toMatchObject({
        option: key,
        message: expect.stringContaining(`${file} holds something other than`),
      });
  expect(contents()).toEqual(before);

  await job('match', { ...matching, rule: 'matcher.json' });
  const broken = JSON.stringify(RULE).replace(',"above"', '"above"');
  write('given.json', broken);
  await job('learn', { ...LEARNED, out: 'given.json' });
  expect([read('given.edited.json'), JSON.parse(read('given.json')).kind]).toEqual([broken, 'cutoff']);
});
