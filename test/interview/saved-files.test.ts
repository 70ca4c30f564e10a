import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check, label, predict } from '../../src/index.ts';
import { openJournal, readRows, readRule } from '../../src/node.ts';
import { ROOT } from '../support/workspace.ts';

const fixture = (name) => join(ROOT, 'test/fixtures/format-2', name);
const saved = await readRows(fixture('labelled.csv'));
const rows = saved.map(({ id, message, topic }) => ({ id, message, topic }));

test("a labelled table's journal, with an encoder and a renaming, gives the same table and asks nothing", async () => {
  const { journal } = await openJournal(fixture('labelled.labels.jsonl'));
  const refuse = () => Promise.reject(new Error('It asked a question.'));
  const result = await label(rows, { text: 'message', accuracy: 0.85, source: 'person', journal }, refuse);
  expect([result.certificate.verdict, result.predictions, result.labelledBy]).toEqual([
    'met',
    saved.map((row) => row.label),
    saved.map(({ by }) => by),
  ]);
});

test('a rule with a pin, notes, a band and a profile predicts and checks as it did', async () => {
  const rule = await readRule(fixture('pinned.json'));
  expect(rows.map((row) => predict(rule, row, { abstain: true }) ?? '')).toEqual(saved.map(({ sure }) => sure));
  expect([rows, rows.filter(({ topic }) => topic === 'login')].map((some) => check(rule, some).shifted)).toEqual([
    false,
    true,
  ]);
});
