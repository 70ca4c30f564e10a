import { expect, test } from 'vitest';
import { tickets } from '../../examples/tables.mjs';
import { jobspace } from '../support/jobs.ts';
import { workspace } from '../support/workspace.ts';

const countOf = (rows, name) => rows.filter(({ topic }) => topic === name).length;

test('the shares add up, and hold the truth, after the answers in a column are corrected', async () => {
  const rows = tickets(300);
  const mistaken = rows.map((row, at) => (row.topic === 'delivery' && at % 8 > 0 ? { ...row, topic: 'login' } : row));
  const { job, write } = jobspace({ 'in.csv': mistaken });
  const options = { file: 'in.csv', text: 'message', answersFrom: 'topic', budget: 100, journal: 'count.jsonl' };
  await job('count', options);
  write('in.csv', rows);
  const { shares, notes } = await job('count', options);
  expect(notes).toMatch(/Corrected \d+ answers/);
  expect(shares.reduce((total, { estimate }) => total + estimate, 0)).toBeCloseTo(1, 3);
  for (const { class: name, lower, upper } of shares) {
    expect(lower).toBeLessThanOrEqual(countOf(rows, name) / rows.length);
    expect(upper).toBeGreaterThanOrEqual(countOf(rows, name) / rows.length);
  }
});

test('with every row answered, each count is printed as one number, though its share is rounded', () => {
  const rows = Array.from({ length: 70 }, (_, id) => ({ id, topic: id < 23 ? 'billing' : 'login' }));
  const { stdout } = workspace({ 'in.csv': rows }).succeed('count in.csv --answers-from topic');
  expect(stdout).toMatch(/^ +login .* 47\n +billing .* 23$/m);
  expect(stdout).not.toMatch(/\d to \d/);
});
