import { expect, test } from 'vitest';
import { RULE } from '../../bench/validity/tables.ts';
import { guessedTickets } from '../../examples/tables.mjs';
import { audit } from '../../src/index.ts';
import { jobspace, scoredRows } from '../support/jobs.ts';
import { parseCsv, workspace } from '../support/workspace.ts';

const ROWS = guessedTickets(300);
const JOB = { file: 'in.csv', guess: ['guess'], guessConfidence: 'confidence', answersFrom: 'topic' };

test('the table alone names an audit of guesses, which saves nothing but its answers', () => {
  const { json, run, answers } = workspace({ 'in.csv': ROWS });
  const result = json('audit in.csv --guess guess --answers-from topic --budget 30');
  expect([result.certificate.guess, result.rule, answers('guesses.labels.jsonl').length]).toEqual([
    ['guess'],
    undefined,
    30,
  ]);
  expect(run('audit in.csv --answers-from topic')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('either a rule or guesses'),
  });
});

test('a program is not shown the guesses, and a run with a claim refuses to show them', async () => {
  const { job, read } = jobspace({ 'in.csv': ROWS });
  const asking = {
    ...JOB,
    answersFrom: undefined,
    answersCmd: 'cat > seen; echo login',
    accuracy: 0.9,
    out: 'out.csv',
    budget: 1,
  };
  await job('label', asking);
  expect(Object.keys(JSON.parse(read('seen')))).toEqual(['id', 'message', 'topic']);
  await expect(job('label', { ...asking, show: ['message', 'guess'] })).rejects.toThrow('Leave "guess" out of `show`');
});

test('a labelled table keeps a column of its own that is called probability, and the doubts are written', async () => {
  const rows = ROWS.map((row, at) => ({ ...row, probability: 'mine', topic: at % 50 === 7 ? 'login' : row.topic }));
  const { job, read } = jobspace({ 'in.csv': rows });
  await job('label', { ...JOB, text: ['message'], accuracy: 0.99, out: 'out.csv', doubts: 'doubts.csv' });
  const written = parseCsv(read('out.csv'));
  expect(Object.keys(written[0]).slice(-5)).toEqual([
    'probability',
    'prediction',
    'labelled_by',
    'fewlabel_probability',
    'suggestion',
  ]);
  expect(new Set(written.map(({ probability }) => probability))).toEqual(new Set(['mine']));
  const flipped = rows.filter((row, at) => row.topic !== ROWS[at].topic).map(({ id }) => String(id));
  const doubted = parseCsv(read('doubts.csv')).map(({ row }) => row);
  expect([doubted.length > 1, doubted.filter((row) => !flipped.includes(row))]).toEqual([true, []]);
});

test('a count draws its chart with the classes as text, and exits with 3 if the ranges stay too wide', () => {
  const { run, read } = workspace({
    'in.csv': ROWS.map((row) => ({ ...row, topic: row.topic.replace('login', '<script>') })),
  });
  const { status, stdout } = run('count in.csv --answers-from topic --within 0.01 --budget 40 --report shares.html');
  expect([status, stdout]).toEqual([3, expect.stringContaining('--more N narrows the ranges')]);
  expect(read('shares.html')).toMatch(/<svg.*&#60;script&#62;/s);
  expect(read('shares.html')).not.toMatch(/<script|NaN/);
});

test('diff with a source adds its verdict, and asks nothing the second time', async () => {
  const { job, answers } = jobspace({
    'in.csv': scoredRows(400),
    'old.json': { ...RULE, cutoff: 0.3 },
    'new.json': RULE,
  });
  const options = { old: 'old.json', new: 'new.json', file: 'in.csv', answersFrom: 'truth' };
  const first = await job('diff', options);
  expect(first).toMatchObject({ better: 'new', differingRows: first.changedRows, settings: ['cut-off: 0.3 → 0.5'] });
  expect(await job('diff', options)).toEqual(first);
  expect(answers('new.labels.jsonl')).toHaveLength(first.labelsUsed);
  await expect(job('diff', { ...options, answersFrom: undefined, budget: 5 })).rejects.toThrow('Name their source');
});

test('the library reads a wrapped guess as the class in it, as a job does', async () => {
  const wrappings = [(name) => name, (name) => `**${name}**`, (name) => `Label: ${name}`];
  const rows = ROWS.slice(0, 60).map(({ id, topic }) => ({ id, topic, guess: wrappings[id % 3](topic) }));
  const { job } = jobspace({ 'in.csv': rows });
  for (const { mistakes, byClass } of [
    await audit({ guess: ['guess'] }, rows, { budget: 60 }, ({ topic }) => topic),
    await job('audit', { file: 'in.csv', guess: 'guess', answersFrom: 'topic', budget: 60 }),
  ])
    expect([mistakes, byClass.length]).toEqual([[], 3]);
});
