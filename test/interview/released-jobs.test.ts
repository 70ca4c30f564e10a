// Earlier releases saved these jobs. They must never be regenerated, since they stand for the files that users have.
import { cpSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jobspace } from '../support/jobs.ts';
import { served } from '../support/served.ts';
import { parseCsv, ROOT } from '../support/workspace.ts';

const TICKETS = 'tickets.csv --text message --answers-from topic';
const PAIRS = 'pairs.csv --score similarity --answers-from verdict';

/** The commonest class's share is only an estimate beside the claim, and is now the one that the table of shares has. */
const certified = ({ majorityShare, ...certificate }) => certificate;

function releasedJobs(format = 2) {
  const space = jobspace();
  cpSync(join(ROOT, `test/fixtures/format-${format}/jobs`), space.folder, { recursive: true });
  return space;
}

test.each([
  ['asked', `${TICKETS} --accuracy 0.9`],
  ['walked', `${PAIRS} --precision 0.85 --positive match --budget 150`],
  ['banded', `${PAIRS} --accuracy 0.9 --abstain --budget 150`],
])('the rule in %s.json keeps its certificate, and needs no new answer', (name, flags) => {
  const { json, read } = releasedJobs();
  const [{ tableProfile, ...saved }, journal] = [JSON.parse(read(`${name}.json`)), read(`${name}.labels.jsonl`)];
  const result = json(`ask ${flags} --out ${name}.json`);
  expect(result).toMatchObject({
    stopReason: 'target-met',
    isReissued: true,
    certificate: certified(saved.certificate),
  });
  expect(JSON.parse(read(`${name}.json`))).toMatchObject({ ...saved, certificate: certified(saved.certificate) });
  expect(read(`${name}.labels.jsonl`)).toBe(journal);
});

/** It answers as the fixtures' judge.mjs does, without starting Node for each row. */
const JUDGE = `read -r row; case $row in *'"verdict":"match"'*) echo match;; *) echo different;; esac`;

test.each([
  [2, 'commanded'],
  [3, 'named'],
])("a command's rule of format %i keeps its certificate under its source's name, after rechecks", (format, name) => {
  const { json, read, records } = releasedJobs(format);
  const [{ certificate }, before] = [JSON.parse(read(`${name}.json`)), records(`${name}.labels.jsonl`)];
  const flags = `--score similarity --accuracy 0.85 --out ${name}.json --source ${certificate.source}`;
  const { consistency: _, ...claimed } = certified(certificate);
  const result = json(['ask', 'pairs.csv', ...flags.split(' '), '--answers-cmd', JUDGE]);
  expect(result).toMatchObject({ stopReason: 'target-met', isReissued: true, certificate: claimed });
  const added = records(`${name}.labels.jsonl`).slice(before.length);
  expect(added.map(({ type }) => type)).toEqual(['columns', ...Array(30).fill('recheck')]);
});

/** A labelled table now ends with each row's probability and suggestion. */
const withoutLastTwo = (table) => table.replace(/(?:,[^,\n]*){2}$/gm, '');
/** The probability is no part of the claim, and is that of today's learner. */
const withoutProbability = (table) => table.replace(/,[^,\n]*(,[^,\n]*)$/gm, '$1');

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

describe('jobs of format 3', () => {
  test.each([
    ['rule', `${TICKETS} --accuracy 0.9`],
    ['model', `${TICKETS} --accuracy 0.85 --form model`],
    ['banded', `${PAIRS} --accuracy 0.9 --abstain --budget 150`],
    ['walked', `${PAIRS} --precision 0.85 --positive match --budget 150`],
  ])('the rule in %s.json keeps its certificate, and needs no new answer', (name, flags) => {
    const { json, read } = releasedJobs(3);
    const [{ format, ...saved }, journal] = [JSON.parse(read(`${name}.json`)), read(`${name}.labels.jsonl`)];
    const result = json(`ask ${flags} --out ${name}.json`);
    expect(result).toMatchObject({
      isReissued: true,
      certificate: { ...certified(saved.certificate), verdict: 'met' },
    });
    expect(JSON.parse(read(`${name}.json`))).toMatchObject({ ...saved, certificate: certified(saved.certificate) });
    expect(read(`${name}.labels.jsonl`)).toBe(journal);
  });

  test.each([
    ['mended', `${TICKETS} --guess guess --accuracy 0.95`],
    ['screened', `${PAIRS} --recall 0.85 --positive match`],
  ])('the table %s.csv is written again as it was, and needs no new answer', (name, flags) => {
    const { json, read, write } = releasedJobs(3);
    const [table, journal] = [read(`${name}.csv`), read(`${name}.labels.jsonl`)];
    write(`${name}.csv`, '');
    const result = json(`label ${flags} --out ${name}.csv --rule ${name}.json`);
    expect(result).toMatchObject({ isReissued: true, certificate: { verdict: 'met', about: 'table', attempt: 1 } });
    expect(withoutProbability(read(`${name}.csv`))).toBe(withoutProbability(table));
    expect(read(`${name}.labels.jsonl`)).toBe(journal);
  });

  test('a table that asked once for equal inputs is written again as it was, after rechecks of other rows', () => {
    const { json, read, write, records } = releasedJobs(3);
    const [table, before] = [read('once.csv'), records('once.labels.jsonl')];
    write('once.csv', '');
    const { certificate } = json(`label ${TICKETS} --accuracy 0.9 --ask-once --out once.csv --rule once.json`);
    expect([certificate.verdict, certificate.attempt, withoutProbability(read('once.csv'))]).toEqual([
      'met',
      1,
      withoutProbability(table),
    ]);
    const added = records('once.labels.jsonl').slice(before.length);
    expect(new Set(added.map(({ type }) => type))).toEqual(new Set(['columns', 'recheck']));
  });

  // These outcomes are what that release gave for the same commands.
  const met = (draws, lower, upper) => ({ verdict: 'met', attempt: 1, draws, claims: [{ lower, upper }] });
  const HALF = { labelsUsed: 178, certificate: met(104, 0.96, 1) };

  test.each([
    [
      'audit unfinished.json pairs.csv --answers-from verdict --accuracy 0.9',
      { labelsUsed: 86, certificate: met(93, 0.9001, 0.99) },
    ],
    [
      'audit tickets.csv --guess guess --answers-from topic --accuracy 0.85',
      { labelsUsed: 132, certificate: met(132, 0.8501, 0.9627) },
    ],
    [
      'diff unfinished.json other.json pairs.csv --answers-from verdict',
      { draws: 16, better: 'old', gain: { estimate: -0.2902, lower: -0.3767, upper: -0.005 } },
    ],
    [`count ${PAIRS} --budget 160`, { draws: 130, shares: [{ estimate: 0.7545, lower: 0.7133, upper: 0.81 }, {}] }],
    [
      'count pairs.csv --id id --answers-from verdict --budget 90 --journal blind.labels.jsonl',
      { draws: 90, shares: [{ estimate: 0.7889, lower: 0.6983, upper: 0.895 }, {}] },
    ],
    [`label ${PAIRS} --accuracy 0.96 --out half.csv --rule half.json`, HALF],
  ])('%s goes on with the same draw', (command, outcome) => {
    expect(releasedJobs(3).json(command)).toMatchObject(outcome);
  });

  test('a table whose journal was named after the default rule goes on in that journal', () => {
    const { json, path } = releasedJobs(3);
    for (const ending of ['json', 'labels.jsonl']) renameSync(path(`half.${ending}`), path(`rule.${ending}`));
    const command = `label ${PAIRS} --accuracy 0.96 --out half.csv`;
    const paths = { journal: 'rule.labels.jsonl', rulePath: 'rule.json' };
    expect(json(command)).toMatchObject({ ...HALF, ...paths });
    expect(json(command)).toMatchObject({ ...HALF, ...paths, isReissued: true });
  });

  test('the hints, bans and pins that were made on the page stand, and are undone in the same order', async () => {
    releasedJobs(3);
    const { get, send } = await served('ask', { file: 'tickets.csv', text: 'message', out: 'edited.json' });
    const editsIn = ({ hints, pins, classes, asked }) =>
      [
        ...hints.map(({ token, label = 'banned' }) => `${token.text} ${label}`).sort(),
        ...pins.map(({ token, label, points }) => `${token.text} ${label} ${points}`),
        classes.includes('money') ? 'money' : 'billing',
        asked,
      ].join(', ');
    const steps = [editsIn(await get('state'))];
    while (steps.length < 8) steps.push(editsIn((await send({ action: 'undo' })).state));
    expect(steps).toEqual([
      'hello banned, invoice money, parcel login, money, 12',
      'hello banned, invoice money, parcel delivery 7, money, 12',
      'hello banned, invoice billing, parcel delivery 7, billing, 12',
      // That took back the keeping of a doubted answer.
      'hello banned, invoice billing, parcel delivery 7, billing, 12',
      'hello banned, invoice billing, billing, 12',
      'invoice billing, billing, 12',
      'billing, 12',
      'billing, 11',
    ]);
  });
});

describe('matching jobs of format 4', () => {
  const MATCH = 'match customers.csv accounts.csv --id id --answers-file true-pairs.csv --recall 0.9';
  const pairsIn = (table) => parseCsv(table).map(({ left, right }) => `${left} ${right}`);

  test('certified pairs are written again as they were, and need no new answer', () => {
    const { json, read, write } = releasedJobs(4);
    const [pairs, journal] = [pairsIn(read('merged.csv')), read('merged.labels.jsonl')];
    write('merged.csv', '');
    const result = json(`${MATCH} --precision 0.9 --out merged.csv`);
    expect(result).toMatchObject({ isReissued: true, certificate: { verdict: 'met', attempt: 1, draws: 43 } });
    expect([pairsIn(read('merged.csv')), read('merged.labels.jsonl')]).toEqual([pairs, journal]);
  });

  test('an unfinished audit goes on with the same draw', () => {
    const result = releasedJobs(4).json(`${MATCH} --out half.csv`);
    expect(result).toMatchObject({ labelsUsed: 53, certificate: { verdict: 'met', attempt: 1, draws: 38 } });
  });

  test("matchers find the same pairs, and keep their clusters' numbers", () => {
    const { json, read } = releasedJobs(4);
    json('match customers.csv accounts.csv --id id --matcher merged.matcher.json --out again.csv');
    expect(pairsIn(read('again.csv'))).toEqual(pairsIn(read('merged.csv')));
    const { clusters } = json('match june.csv --id id --matcher clusters.matcher.json --out later.csv');
    expect([clusters, parseCsv(read('later.csv')).slice(0, 120)]).toEqual([80, parseCsv(read('clusters.csv'))]);
  });
});
