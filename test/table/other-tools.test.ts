// What labelling tools, surveys, trackers and databases of papers export.

import { describe, expect, test } from 'vitest';
import { tickets } from '../../examples/tables.mjs';
import { predict } from '../../src/index.ts';
import { readRows } from '../../src/node.ts';
import { jobspace } from '../support/jobs.ts';
import { things, vectorOf } from '../support/meanings.ts';

const ROWS = tickets(60);
const TOPICS = ['billing', 'delivery', 'login'];
const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

async function learnFrom(file, content, options) {
  const result = await jobspace({ [file]: content }).job('learn', { file, ...options });
  const said = [result.notes, ...result.warnings].join(' ');
  return { ...result, said, found: [result.rule.classes.map(({ name }) => name).sort(), result.labelsUsed] };
}

describe('a label inside a structure', () => {
  test("Label Studio's is refused with a path, which works, and an empty list is no label", async () => {
    const tasks = ROWS.map(({ id, message, topic }) => ({
      data: { message },
      annotations: id > 15 ? [] : [{ id, result: [{ value: { choices: [topic] }, type: 'choices' }] }],
    }));
    const learn = (label) => learnFrom('a.json', JSON.stringify(tasks), { text: 'data.message', label });
    await expect(learn('annotations')).rejects.toThrow('annotations.result.value.choices');
    expect((await learn('annotations.result.value.choices')).found).toEqual([TOPICS, 15]);
  });

  test("Argilla's responses that agree are one label", async () => {
    const rows = ROWS.map(({ id, message, topic }) => ({
      message,
      'team.responses': Array(id > 20 ? 0 : 1 + (id % 3)).fill(topic),
    }));
    expect((await learnFrom('a.jsonl', lines(rows), { text: 'message', label: 'team.responses' })).found).toEqual([
      TOPICS,
      20,
    ]);
  });

  test("Rayyan's decisions are classes, whoever made them", async () => {
    const rows = ROWS.map(({ id, message, topic }) => ({
      message,
      notes: id > 24 ? '' : `RAYYAN-INCLUSION: {"reader ${id % 2}"=>"${topic === 'login' ? 'Included' : 'Excluded'}"}`,
    }));
    expect((await learnFrom('a.csv', rows, { text: 'message', label: 'notes' })).found).toEqual([
      ['Excluded', 'Included'],
      24,
    ]);
  });
});

test("Qualtrics' further headers are no rows", async () => {
  const headers = [
    { Q2: 'What happened?', team: 'Team' },
    { Q2: '{"ImportId":"QID2_TEXT"}', team: '{"ImportId":"team"}' },
  ];
  const rows = [...headers, ...ROWS.map(({ message, topic }) => ({ Q2: message, team: topic }))];
  for (const skip of [undefined, 2])
    expect((await learnFrom('a.csv', rows, { text: 'Q2', label: 'team', skip })).found).toEqual([TOPICS, 60]);
});

test("Prodigy's rejected suggestions get a warning, and can be left out", async () => {
  const rows = ROWS.map(({ id, message, topic }) => ({
    message,
    label: id % 4 ? topic : 'login',
    answer: id % 4 ? 'accept' : 'reject',
  }));
  const learn = (labelIf) => learnFrom('a.jsonl', lines(rows), { text: 'message', label: 'label', labelIf });
  expect((await learn()).said).toMatch(/15.*answer=accept/);
  expect((await learn('answer=accept')).found).toEqual([TOPICS, 45]);
});

test('text columns that share a name are all read', async () => {
  const table = `Comment,Comment,Team\n${ROWS.map(({ message, topic }) => `seen,"${message}",${topic}`).join('\n')}`;
  const { rule } = await learnFrom('a.csv', table, { text: 'Comment', label: 'Team' });
  expect(ROWS.filter(({ message, topic }) => predict(rule, { Comment: message }) !== topic)).toEqual([]);
});

test.each([
  'TY  - JOUR\nTI  - Salt and sleep\nAB  - A trial\n  of salt.\nER  - \n\nTY  - JOUR\nTI  - Tea\nER  - \n',
  'PMID- 1\nTI  - Salt and sleep\nAB  - A trial\n      of salt.\n\nPMID- 2\nTI  - Tea\n',
])('citations are records with a title and an abstract: %#', async (content) => {
  jobspace({ 'a.txt': content });
  expect(await readRows('a.txt')).toMatchObject([
    { title: 'Salt and sleep', abstract: 'A trial of salt.' },
    { title: 'Tea', abstract: '' },
  ]);
});

test.each([
  ['@article{one,\n  title={Tea}\n}\n', /BibTeX/],
  ['<?xml version="1.0"?>\n<records/>', /XML/],
  ['%PDF-1.7\n', /PDF/],
])('a format that is no table is named: %#', async (content, name) => {
  jobspace({ 'a.txt': content });
  await expect(readRows('a.txt')).rejects.toThrow(name);
});

test('the columns under a preamble are listed', async () => {
  const { job } = jobspace({
    'a.csv': '"QUERY","tea:ti"\n------\n\n"Title","Year","Abstract"\n"Tea","2020","On tea"\n"Salt","2021","On salt"\n',
  });
  await expect(job('ask', { file: 'a.csv' })).rejects.toThrow(/Title.*Year.*Abstract/s);
});

test('a table with no quoting is written back with none', async () => {
  const rule = { format: 1, kind: 'cutoff', column: 'x', cutoff: 0, above: 'yes', below: 'no' };
  const { job, read } = jobspace({ 'rule.json': rule, 'a.tsv': 'x\tnote\n1\ta 7" disc\n' });
  await job('apply', { rule: 'rule.json', file: 'a.tsv', quotes: false, out: 'out.tsv' });
  expect(read('out.tsv')).toBe('x\tnote\tprediction\n1\ta 7" disc\tyes\n');
});

describe('a column of vectors', () => {
  test.each([
    ['as NumPy prints them', (vector) => `[ ${vector.map((one) => one.toFixed(4)).join('  ')}]`, /^/],
    ['with a constant added to one dimension', (vector) => JSON.stringify(vector.with(0, vector[0] + 1000)), /^/],
    ['with one of NaN', (vector, id) => `[${id === 77 ? vector.map(() => 'NaN') : vector}]`, /1 row.*no vector/],
  ])('%s teaches', async (_, spell, warning) => {
    const rows = things().map((row) => ({ ...row, vector: spell([...vectorOf(row.text)], row.id) }));
    const { rule, said } = await learnFrom('a.csv', rows, { text: 'text', vectors: 'vector', label: 'given' });
    expect(rows.filter((row) => predict(rule, row) !== row.kind).length).toBeLessThan(0.05 * rows.length);
    expect(said).toMatch(warning);
  });
});
