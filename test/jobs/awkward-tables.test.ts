import { expect, test } from 'vitest';
import { tickets } from '../../examples/tables.mjs';
import { randomStream } from '../../src/base/math/random.ts';
import { check, diff, label, learn, predict } from '../../src/index.ts';
import { jobspace } from '../support/jobs.ts';

const ROWS = tickets(600);
const learnTopics = (rows) => learn(rows, { text: 'message', label: 'topic' }).rule;

test('blank texts of mixed classes are read, and the easy rows are not', async () => {
  const rows = ROWS.map((row) => (row.id % 10 === 0 ? { ...row, message: '' } : row));
  const { labelsUsed, certificate } = await label(rows, { text: 'message', accuracy: 0.95 }, (row) => row.topic);
  expect([certificate.verdict, labelsUsed < 200]).toEqual(['met', true]);
});

test('a code that is common in a column of numbers gets a range of its own', () => {
  const random = randomStream('codes');
  const rows = Array.from({ length: 1500 }, (_, id) => {
    const months = id % 12 < 3 ? -1 - (id % 12) : Math.floor(100 * random());
    const truth = months === -2 || months >= 50 ? 'good' : 'bad';
    return { months, age: Math.floor(20 + 50 * random()), truth, given: id < 300 ? truth : '' };
  });
  const { rule } = learn(rows, { numbers: ['months', 'age'], label: 'given' });
  expect(rows.filter((row) => predict(rule, row) !== row.truth).length).toBeLessThan(0.02 * rows.length);
});

test('check does not call a handful of rows unchanged', async () => {
  const { job } = jobspace({ 'rule.json': learnTopics(ROWS), 'few.csv': ROWS.slice(0, 5) });
  expect(await job('check', { rule: 'rule.json', file: 'few.csv' })).toMatchObject({ isTooSmall: true });
});

test('the month of a date stamp raises no alarm, and any other word can be muted', () => {
  const stamped = (word) => ROWS.map((row) => ({ ...row, message: `${word} ${row.message}` }));
  expect(check(learnTopics(stamped('March')), stamped('April')).shifted).toBe(false);
  const rule = learnTopics(stamped('alpha'));
  expect(
    [check(rule, stamped('beta')), check(rule, stamped('beta'), { ignore: ['alpha', 'beta'] })].map(
      ({ shifted }) => shifted,
    ),
  ).toEqual([true, false]);
});

test('check names a letter that is now typed as one that looks the same', async () => {
  const later = ROWS.map((row) => ({ ...row, message: row.message.replaceAll('e', '\u0435') }));
  const { job } = jobspace({ 'rule.json': learnTopics(ROWS), 'later.csv': later });
  expect((await job('apply', { rule: 'rule.json', file: 'later.csv', out: 'out.csv' })).notes).toMatch(
    /U\+0435.*U\+0065/,
  );
});

test('diff takes 0 and 0.0 for one class', () => {
  const spelt = (ending) => ROWS.map((row) => ({ ...row, topic: Number(row.topic === 'login') + ending }));
  expect(diff(learnTopics(spelt('')), learnTopics(spelt('.0')), ROWS)).toMatchObject({ changedRows: 0 });
});
