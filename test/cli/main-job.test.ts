import { execFileSync } from 'node:child_process';
import { linkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pairs, tickets } from '../../examples/tables.mjs';
import { parseCsv, ROOT, workspace } from '../support/workspace.ts';

const SPAM_RULE = {
  format: 1,
  kind: 'tokens',
  tokeniser: 1,
  text: ['message'],
  categories: ['sender'],
  combine: 'sum',
  classes: [
    { name: 'ham', start: 2, tokens: [{ column: 'sender', value: 'mum', points: 3 }] },
    { name: 'spam', start: 0, tokens: [{ text: 'free entry', points: 3 }] },
  ],
};
const MESSAGES = 'message,sender\n"FREE, entry",x\nfree entry,mum\n"say ""hi""\nto me",\n';

test('the tour learns and applies both kinds of rule', () => {
  const { folder, read } = workspace();
  const output = execFileSync(process.execPath, [join(ROOT, 'examples/tour.mjs'), folder], {
    encoding: 'utf8',
    stdio: 'pipe',
  });
  // Only a certificate may speak of accuracy without saying that it is an estimate.
  const [rules, table] = output.split('3. The whole table');
  expect([rules, table]).toEqual([
    expect.not.stringMatching(/accura(?!cy on new rows, which is not certified)/i),
    expect.stringContaining('Certified'),
  ]);
  expect(parseCsv(read('tickets-tagged.csv')).filter((row) => row.prediction !== row.topic).length).toBeLessThan(90);
  expect(parseCsv(read('pairs-decided.csv')).filter((row) => row.prediction !== row.verdict).length).toBeLessThan(150);
});

test('apply keeps the cells, explains itself, and counts the rows that match no token', () => {
  const { succeed } = workspace({ 'rule.json': SPAM_RULE, 'in.csv': MESSAGES });
  const { stdout, stderr } = succeed('apply rule.json in.csv --explain --abstain');
  expect(parseCsv(stdout).map(Object.values)).toEqual([
    ['FREE, entry', 'x', 'spam', '"free entry" (3)'],
    ['free entry', 'mum', 'ham', 'sender=mum (3)'],
    ['say "hi"\nto me', '', '', 'no token'],
  ]);
  expect(stderr).toContain('1 row (33.3%) matched no token');
});

test('TSV goes in and comes out', () => {
  const { succeed, read } = workspace({ 'rule.json': SPAM_RULE, 'in.tsv': 'message\tsender\nfree entry, now\tx\n' });
  succeed('apply rule.json in.tsv --out out.tsv');
  expect(read('out.tsv')).toBe('message\tsender\tprediction\nfree entry, now\tx\tspam\n');
});

test('a file much longer than one read arrives whole', () => {
  const rows = Array.from({ length: 30_000 }, (_, id) => ({
    message: `好吃 "é"\r\n${'🎉'.repeat(id % 7)}`,
    sender: `${id}`,
  }));
  const { succeed } = workspace({ 'rule.json': SPAM_RULE, 'in.csv': rows });
  const written = parseCsv(succeed('apply rule.json in.csv').stdout);
  expect(JSON.stringify(written)).toBe(JSON.stringify(rows.map((row) => ({ ...row, prediction: 'ham' }))));
});

test('show prints a rule, with counts when given a table', () => {
  const { succeed } = workspace({ 'rule.json': SPAM_RULE, 'in.csv': MESSAGES });
  expect(succeed('show rule.json').stdout).toContain('"free entry" +3\n');
  expect(succeed('show rule.json in.csv').stdout).toContain('"free entry" +3 (2)\n');
});

test('the learner sees only the answers that it asks for', () => {
  const rows = tickets(300);
  const { json, answers, write } = workspace({ 'in.csv': rows });
  const { rule } = json('ask in.csv --text message --answers-from topic --budget 12');
  const asked = new Set(answers().map(({ cells }) => cells[0]));
  write(
    'other.csv',
    rows.map((row) => (asked.has(row.message) ? row : { ...row, topic: 'hidden' })),
  );
  expect(json('ask other.csv --text message --answers-from topic --budget 12 --out other.json').rule).toEqual(rule);
});

test('an input is never overwritten, under any of its names', () => {
  const { run, read, path } = workspace({ 'in.csv': pairs(50), 'rule.json': SPAM_RULE });
  const before = read('in.csv');
  linkSync(path('in.csv'), path('alias.json'));
  for (const command of [
    'learn in.csv --score similarity --label checked --out ./in.csv',
    'learn in.csv --score similarity --label checked --out alias.json',
    'ask in.csv --score similarity --answers-from verdict --journal in.csv',
    'apply rule.json in.csv --out in.csv',
  ]) {
    expect(run(command)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('would overwrite the input table'),
    });
  }
  expect(read('in.csv')).toBe(before);
});

test('a journal is never overwritten', () => {
  const { run, succeed, read } = workspace({ 'in.csv': pairs(500) });
  const command = 'ask in.csv --score similarity --answers-from verdict';
  succeed(`${command} --accuracy 0.8`);
  const before = read('rule.labels.jsonl');
  expect(run('apply rule.json in.csv --out rule.labels.jsonl')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('a journal'),
  });
  expect(read('rule.labels.jsonl')).toBe(before);
});

test('a failed apply leaves the earlier output as it was', () => {
  const { run, read } = workspace({ 'rule.json': SPAM_RULE, 'in.csv': `${MESSAGES}a,b,c\n`, 'out.csv': 'earlier' });
  expect(run('apply rule.json in.csv --out out.csv').status).toBe(2);
  expect(read('out.csv')).toBe('earlier');
});
