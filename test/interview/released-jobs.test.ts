// The last release saved these jobs. They must never be regenerated, since they stand for the files that users have.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseCsv, ROOT, workspace } from '../support/workspace.ts';

const TICKETS = 'tickets.csv --text message --answers-from topic';
const PAIRS = 'pairs.csv --score similarity --answers-from verdict';

function releasedJobs() {
  const space = workspace();
  cpSync(join(ROOT, 'test/fixtures/format-2/jobs'), space.folder, { recursive: true });
  return space;
}

test.each([
  ['asked', `${TICKETS} --accuracy 0.9`],
  ['walked', `${PAIRS} --precision 0.85 --positive match --budget 150`],
  ['banded', `${PAIRS} --accuracy 0.9 --abstain --budget 150`],
  ['commanded', 'pairs.csv --score similarity --accuracy 0.85 --answers-cmd', 'node judge.mjs'],
])('the rule in %s.json keeps its certificate, and needs no new answer', (name, flags, command = []) => {
  const { json, read } = releasedJobs();
  const [{ tableProfile, ...saved }, journal] = [JSON.parse(read(`${name}.json`)), read(`${name}.labels.jsonl`)];
  const result = json(['ask', ...flags.split(' ')].concat(command, '--out', `${name}.json`));
  expect(result).toMatchObject({ stopReason: 'target-met', isReissued: true, certificate: saved.certificate });
  expect(JSON.parse(read(`${name}.json`))).toMatchObject(saved);
  const after = read(`${name}.labels.jsonl`);
  expect(after.slice(0, journal.length)).toBe(journal);
  // A program may have been edited, so it is asked about some rows again before its certificate is given again.
  const added = Array.from(after.slice(journal.length).matchAll(/^\{"type":"(\w+)"/gm), ([, type]) => type);
  expect(added).toEqual(command.length > 0 ? ['columns', ...Array(30).fill('recheck')] : []);
});

/** A labelled table now ends with each row's probability and suggestion. */
const withoutLastTwo = (table) => table.replace(/(?:,[^,\n]*){2}$/gm, '');

test('a labelled table is written again as it was, with its certificate', () => {
  const { json, read, write } = releasedJobs();
  const [table, journal] = [read('labelled.csv'), read('labelled.labels.jsonl')];
  write('labelled.csv', '');
  const result = json(`label ${PAIRS} --accuracy 0.93 --out labelled.csv --rule labelled.json`);
  expect(result).toMatchObject({ isReissued: true, certificate: { verdict: 'met', attempt: 1, answered: 137 } });
  expect(withoutLastTwo(read('labelled.csv'))).toBe(table);
  expect(read('labelled.labels.jsonl')).toBe(journal);
});

test('a table that was stopped in its audit stays as it was on the same budget, and goes on with a larger one', () => {
  const { run, json, read, records } = releasedJobs();
  const [table, journal] = [read('half-labelled.csv'), read('half-labelled.labels.jsonl')];
  const command = `label ${PAIRS} --accuracy 0.96 --out half-labelled.csv --rule half-labelled.json`;
  expect(run(`${command} --budget 160`).status).toBe(3);
  expect(withoutLastTwo(read('half-labelled.csv'))).toBe(table);
  expect(read('half-labelled.labels.jsonl')).toBe(journal);

  const before = records('half-labelled.labels.jsonl');
  expect(json(command).certificate.verdict).toBe('met');
  const after = records('half-labelled.labels.jsonl');
  expect(after.slice(0, before.length)).toEqual(before);
  expect(after.slice(before.length).find(({ type }) => type === 'answer')).toMatchObject({ attempt: 1 });
  const right = parseCsv(read('half-labelled.csv')).filter(({ prediction, verdict }) => prediction === verdict);
  expect(right.length / 600).toBeGreaterThanOrEqual(0.96);
});

test('an unfinished audit goes on with the same draw, and ends as it would have in that release', () => {
  const { json, read } = releasedJobs();
  const { certificate } = json('audit unfinished.json pairs.csv --answers-from verdict --accuracy 0.92 --seed 3');
  expect(certificate).toMatchObject({
    verdict: 'met',
    attempt: 1,
    draws: 179,
    claims: [{ lower: 0.9202, upper: 0.99 }],
  });
  expect(JSON.parse(read('unfinished.json')).certificate).toEqual(certificate);
});
