import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { pairs, tickets } from '../../examples/tables.mjs';
import { openJournal } from '../../src/node.ts';
import { parseCsv, ROOT, untimed, workspace } from '../support/workspace.ts';

test.each([
  ['--text message --answers-from topic', tickets(1500)],
  ['--score similarity --answers-from verdict', pairs(1500)],
])('killed twice, ask %s ends as an unbroken run does', async (flags, rows) => {
  const { start, succeed, read, answers } = workspace({ 'in.csv': rows });
  const command = `ask in.csv ${flags} --budget 150`;
  for (const enough of [10, 40]) {
    const { child, ended } = start(command);
    await vi.waitUntil(() => answers().length >= enough, { interval: 1, timeout: 60_000 });
    child.kill('SIGKILL');
    // A run that had already ended would have a status.
    expect((await ended).status).toBeNull();
    expect(answers().length).toBeLessThan(150);
  }
  const saved = answers();
  succeed(command);
  succeed(`${command} --out unbroken.json`);
  expect(answers().slice(0, saved.length)).toEqual(saved);
  expect(new Set(answers().map(({ row }) => row)).size).toBe(150);
  expect(untimed(read('rule.labels.jsonl'))).toBe(untimed(read('unbroken.labels.jsonl')));
  expect(read('rule.json')).toBe(read('unbroken.json'));
});

test.each([1, 2, 40])('a last line that lacks its final %i bytes costs no acknowledged answer', (missing) => {
  const { succeed, read, write } = workspace({ 'in.csv': pairs(200) });
  const command = 'ask in.csv --score similarity --answers-from verdict --budget';
  succeed(`${command} 6`);
  write('rule.labels.jsonl', read('rule.labels.jsonl').slice(0, -missing));
  succeed(`${command} 8`);
  succeed(`${command} 8 --out unbroken.json`);
  expect(untimed(read('rule.labels.jsonl'))).toBe(untimed(read('unbroken.labels.jsonl')));
});

test('each record has its time, which changes nothing that a later run does', () => {
  const { succeed, read, write, records } = workspace({ 'in.csv': pairs(300) });
  const command = 'ask in.csv --score similarity --answers-from verdict --budget';
  succeed(`${command} 6`);
  for (const record of records()) {
    expect(record.time).toMatch(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/);
    expect(Object.keys(record)[0]).toBe('type');
  }
  write('other.labels.jsonl', read('rule.labels.jsonl').replace(/"time":"\d{4}/g, '"time":"1999'));
  for (const out of ['rule', 'other']) succeed(`${command} 200 --accuracy 0.8 --out ${out}.json`);
  expect(untimed(read('other.labels.jsonl'))).toBe(untimed(read('rule.labels.jsonl')));
  expect(read('other.json')).toBe(read('rule.json'));
  expect(records().filter(({ type }) => type === 'columns')).toHaveLength(1);
});

test('learn finds the rows of a journal without being told the answer column', () => {
  const { json } = workspace({ 'in.csv': tickets(200) });
  const { rule } = json('ask in.csv --text message --answers-from topic --budget 10');
  expect(json('learn in.csv --text message')).toMatchObject({ rule, labelsUsed: 10, warnings: [] });
});

test('a second writer is stopped, and its answer is kept', async () => {
  const { succeed, path, answers } = workspace({ 'in.csv': pairs(200) });
  const command = 'ask in.csv --score similarity --answers-from verdict --more 2';
  succeed(command);
  const late = await openJournal(path('rule.labels.jsonl'));
  succeed(command);
  expect(() => late.onRecord({ ...answers()[0], source: 'late' })).toThrow(/one run use a journal at a time/);
  expect(
    answers()
      .map(({ source }) => source)
      .slice(3),
  ).toEqual(['column:verdict', 'late']);
});

test('rules and journals of format 1 open whole', () => {
  const { folder, succeed, json } = workspace();
  cpSync(join(ROOT, 'test/fixtures/format-1'), folder, { recursive: true });
  for (const kind of ['cutoff', 'tokens']) {
    const rows = parseCsv(succeed(`apply ${kind}.json table.csv`).stdout);
    expect(rows.map((row) => row.prediction)).toEqual(rows.map((row) => row[kind]));
  }
  const result = json('learn table.csv --text message --categories sender --journal answers.jsonl');
  expect(result).toMatchObject({ labelsUsed: 4, warnings: [] });
});

test('a format 1 journal with every kind of record gives the certificate that it gave when it was written', () => {
  const { folder, succeed, json, read } = workspace();
  cpSync(join(ROOT, 'test/fixtures/format-1'), folder, { recursive: true });
  const [saved, journal] = [JSON.parse(read('certified.json')), read('certified.labels.jsonl')];
  expect(succeed('show certified.json').stdout).toContain('Certified: on the 80 rows');
  const resumed = json(
    'ask tickets.csv --text message --answers-from topic --precision 0.7 --positive login --budget 45 --out certified.json',
  );
  const { inputsHash, ...asItWas } = resumed.rule.certificate;
  expect(inputsHash).toBe(saved.learnedOn);
  const { tableProfile, ...rule } = resumed.rule;
  expect(tableProfile.ruleHash).toBe(saved.certificate.ruleHash);
  expect([{ ...rule, certificate: asItWas }, read('certified.labels.jsonl')]).toEqual([saved, journal]);
});
