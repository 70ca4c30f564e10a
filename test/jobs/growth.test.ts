// Limits on what may grow with a table, and work that must not be done twice.

import { existsSync, readdirSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readClassesFile } from '../../src/app/jobs/classes-file.ts';
import { ruleDownload } from '../../src/app/web/downloads.ts';
import { MOST_RULE_BYTES } from '../../src/base/limits.ts';
import { formatRule, learn, predict } from '../../src/index.ts';
import { writeRule } from '../../src/io/files/rule-file.ts';
import { VectorCache } from '../../src/io/services/encoders/cache.ts';
import { MODEL } from '../../src/learn/tokens/settings.ts';
import { runJob } from '../../src/node.ts';
import { WeightedSum } from '../../src/rule/model/weighted-sum.ts';
import { jobspace } from '../support/jobs.ts';
import { workspace } from '../support/workspace.ts';

const COLOURS = ['red', 'green', 'blue'];
const FILLERS = 'ant bee cat dog eel fox gnu'.split(' ');
const rowsOf = (count) =>
  Array.from({ length: count }, (_, id) => {
    const truth = COLOURS[id % 3];
    const text = `${FILLERS[id % 7]} ${truth} ${FILLERS[id % 5]} ${FILLERS[id % 4]}`;
    return { id, text, truth, guess: id % 10 === 0 ? 'red' : truth };
  });
const TABLE = { file: 'a.csv', text: 'text' };

test('a model that would have too many weights keeps the tokens that matter', () => {
  const usual = MODEL.mostWeights;
  onTestFinished(() => void Object.assign(MODEL, { mostWeights: usual }));
  MODEL.mostWeights = 9;
  const rows = rowsOf(90);
  const { rule } = learn(rows, { text: 'text', label: 'truth', form: 'model' });
  expect(rule.features.tokens.toSorted()).toEqual(COLOURS.toSorted());
  expect(rows.map((row) => predict(rule, row))).toEqual(rows.map(({ truth }) => truth));
});

test('a model of tags has the same bound', () => {
  const usual = MODEL.mostWeights;
  onTestFinished(() => void Object.assign(MODEL, { mostWeights: usual }));
  MODEL.mostWeights = 9;
  const rows = rowsOf(90);
  const { rule } = learn(rows, { text: 'text', label: 'truth', form: 'model', tags: true });
  expect(rule.features.tokens.toSorted()).toEqual(COLOURS.toSorted());
  expect(rows.map((row) => predict(rule, row))).toEqual(rows.map(({ truth }) => truth));
});

test('a rule that is too large to read is not written', async () => {
  const { path } = workspace();
  const { rule } = learn(rowsOf(12), { text: 'text', label: 'truth' });
  const large = { ...rule, note: '€'.repeat(MOST_RULE_BYTES / 3) };
  await expect(writeRule(path('rule.json'), large)).rejects.toThrow(/rule\.json.*not written/);
  // Python gets its rules as this text.
  expect(() => void formatRule(large)).toThrow(/not written/);
  expect(() => void ruleDownload('rule', () => large).content()).toThrow(/not written/);
  expect(existsSync(path('rule.json'))).toBe(false);
});

test('too many classes are refused however they are named, before any question', async () => {
  const classes = Array.from({ length: 501 }, (_, at) => `class ${at}`);
  const { job, path } = jobspace({ 'a.csv': rowsOf(12), 'classes.csv': classes.map((name) => ({ name })) });
  for (const named of [{ classes }, { classesFile: 'classes.csv' }]) {
    await expect(job('learn', { ...TABLE, label: 'truth', ...named })).rejects.toThrow(/501 classes are named/);
    await expect(job('ask', { ...TABLE, answersFrom: 'truth', ...named })).rejects.toThrow(/501 classes are named/);
  }
  expect(existsSync(path('rule.labels.jsonl'))).toBe(false);
});

test('a source whose every answer is a new class is warned of', async () => {
  const { job } = jobspace({ 'a.csv': rowsOf(60) });
  const notesWith = async (answersFrom) =>
    (await job('audit', { file: 'a.csv', guess: 'guess', answersFrom, budget: 35, journal: `${answersFrom}.jsonl` }))
      .notes;
  expect(await notesWith('id')).toContain('30 answers in a row have each been a new class');
  expect(await notesWith('truth')).not.toContain('new class');
});

test('a file of classes keeps the order of many examples, and a description from any row', async () => {
  const rows = Array.from({ length: 20_000 }, (_, at) => ({
    name: COLOURS[at % 2],
    description: at === 2 ? 'warm' : '',
    example: at === 0 ? '' : `e${at}`,
  }));
  const { path } = workspace({ 'classes.csv': rows });
  const { descriptions, examples } = await readClassesFile({ classesFile: path('classes.csv') }, { note() {} });
  expect(descriptions).toEqual({ red: 'warm' });
  expect(examples.red).toEqual(rows.flatMap(({ name, example }) => (name === 'red' && example) || []));
});

test('an audit of guesses among thousands of classes counts each by itself', async () => {
  const rows = Array.from({ length: 4000 }, (_, id) => ({ id, guess: `c${id >> 1}`, truth: `c${(id + 1) >> 1}` }));
  const { job } = jobspace({ 'a.csv': rows });
  const options = { file: 'a.csv', guess: 'guess', answersFrom: 'truth', budget: 12 };
  const { byClass, mistakes } = await job('audit', options);
  const called = byClass.flatMap(({ name, precision }) => Array(precision.rows - precision.right).fill(name));
  expect(called.toSorted()).toEqual(mistakes.map(({ prediction }) => prediction).sort());
  expect(byClass.reduce((total, { precision }) => total + precision.rows, 0)).toBe(12);
});

test('applying a model scores each row once, and still sees that its classes have moved', async () => {
  const rowsWith = (sign) =>
    Array.from({ length: 200 }, (_, at) => ({ x: at, y: sign * at, truth: at < 100 ? 'low' : 'high' }));
  const { job, read, write } = jobspace({ 'a.csv': rowsWith(1) });
  await job('learn', { file: 'a.csv', numbers: ['x', 'y'], label: 'truth', form: 'model' });
  const applied = { rule: 'rule.json', file: 'a.csv', out: 'b.csv' };
  const sums = vi.spyOn(WeightedSum.prototype, 'sum');
  onTestFinished(() => sums.mockRestore());
  expect([(await job('apply', applied)).notes.includes('moved'), sums.mock.calls.length]).toEqual([false, 200]);
  const rule = JSON.parse(read('rule.json'));
  const classes = [
    ['high', 0.1],
    ['low', 0.9],
  ];
  write('rule.json', { ...rule, tableProfile: { ...rule.tableProfile, classes } });
  expect((await job('apply', applied)).notes).toMatch(/the rule says "\w+": 50.0% of the rows/);
});

test('labelling says what it does after the last answer, and that it writes only when it does', async () => {
  jobspace({ 'a.csv': rowsOf(150) });
  const lines = [];
  const options = { ...TABLE, guess: 'guess', answersFrom: 'truth', accuracy: 0.8, out: 'b.csv' };
  await runJob('label', options, { onProgress: (line) => lines.push(line) });
  expect(lines).toContain('Labelling the other rows: fitting the labels…');
  expect(lines.at(-1)).toBe('Writing the table…');
  // Held-out labels would only estimate the rule's accuracy, which a labelled table does not report.
  expect(lines.filter((line) => line.includes('held-out'))).toEqual([]);
});

test.skipIf(process.platform === 'win32')(
  'a named command that adds to a log draws the same rows when resumed',
  async () => {
    const { job, read } = jobspace({ 'a.csv': rowsOf(60) });
    const options = {
      file: 'a.csv',
      guess: 'guess',
      answersCmd: 'cat >> calls.log; echo red',
      source: 'judge',
      recheck: 0,
    };
    async function drawnIn(journal, budgets) {
      for (const budget of budgets) await job('audit', { ...options, accuracy: 0.3, journal, budget });
      return read(journal).match(/"row":"[^"]+"/g);
    }
    const whole = await drawnIn('whole.jsonl', [12]);
    expect(whole.length).toBeGreaterThan(6);
    expect(await drawnIn('broken.jsonl', [6, 12])).toEqual(whole);
  },
);

// The large batch is a sparse file, which Windows would fill in.
test.skipIf(process.platform === 'win32')(
  'the cache drops the vectors over its bound that have long lain unused',
  async () => {
    const { folder } = workspace();
    const batches = () => readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.vectors'));
    async function added(cache, text, days, bytes = 0) {
      const before = batches();
      await cache.add([text], [Float32Array.of(1)]);
      const [path, time] = [
        join(
          folder,
          batches().find((name) => !before.includes(name)),
        ),
        new Date(Date.now() - days * 86_400_000),
      ];
      if (bytes > 0) truncateSync(path, bytes);
      utimesSync(path, time, time);
      return path;
    }
    const [cache, other] = [await VectorCache.open(folder, 'one'), await VectorCache.open(folder, 'other')];
    const paths = [await added(cache, 'old', 30), await added(cache, 'used', 30), await added(cache, 'recent', 3)];
    await VectorCache.open(folder, 'one');
    expect(paths.map(existsSync)).toEqual([true, true, true]);
    await cache.find(['used']);
    await added(other, 'large', 1, 2e9);
    await VectorCache.open(folder, 'one');
    expect(paths.map(existsSync)).toEqual([false, true, true]);
    expect([...(await cache.find(['old', 'used'])).keys()]).toEqual(['used']);
  },
);
