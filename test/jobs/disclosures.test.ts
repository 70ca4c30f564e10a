// A true certificate can still mislead. These tests are about what is said beside it.

import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { memoryJournal } from '../../bench/validity/tables.ts';
import { listings, tickets } from '../../examples/tables.mjs';
import { ALLOWANCE } from '../../src/certify/planning/settings.ts';
import { createLabelling, describeCertificate, label, predict } from '../../src/index.ts';
import { answerUntil, jobspace, scoredRows } from '../support/jobs.ts';
import { CLI, parseCsv } from '../support/workspace.ts';

const truthOf = (row) => row.truth;
const LABEL = { file: 'in.csv', score: 'score', answersFrom: 'truth', out: 'out.csv' };

test("the source's agreement with itself is measured on rows that nothing marks out, and is printed", async () => {
  const [seen, again, reasons] = [new Set(), [], new Set()];
  const options = { score: 'score', accuracy: 0.99, recheck: 20 };
  const result = await label(scoredRows(120, { flipped: 0.2 }), options, (row, { reason }) => {
    if (seen.has(row.id)) return again.push(reason) % 4 === 0 ? { yes: 'no', no: 'yes' }[row.truth] : row.truth;
    seen.add(row.id);
    reasons.add(reason);
    return row.truth;
  });
  expect(again.filter((reason) => !reasons.has(reason))).toEqual([]);
  expect(result.certificate).toMatchObject({ verdict: 'met', consistency: { rows: 20, agreed: 15 } });
  expect(describeCertificate(result.certificate)).toContain(
    'The claim is about the answers that the source gave. Asked again about 20 rows, it gave the same answer for 15.',
  );
  expect(result.warnings.join()).toContain('agrees with itself on only about 75');
});

test('a dear table is put down to the source only if its answers are loose, and not if a class is rare', async () => {
  const warningsOf = async (rows, target) =>
    (await label(rows, { score: 'score', ...target }, (row) => row.truth)).warnings.join();
  expect(await warningsOf(scoredRows(300, { flipped: 0.35 }), { accuracy: 0.97 })).toContain('so loosely');
  const rare = scoredRows(300).map((row) => ({ ...row, truth: row.score > 0.9 ? 'yes' : 'no' }));
  expect(await warningsOf(rare, { recall: 0.95, positive: 'yes' })).not.toContain('so loosely');
});

test('a table that one class fills is certified with its share and a warning', () => {
  const rows = scoredRows(1000).map((row) => ({ ...row, truth: row.id % 50 === 0 ? 'yes' : 'no' }));
  const { stdout, stderr } = jobspace({ 'in.csv': rows }).succeed(
    'label in.csv --score score --answers-from truth --accuracy 0.9 --out out.csv',
  );
  expect(Number(/^ *no +([\d.]+)%/m.exec(stdout)[1])).toBeGreaterThan(90);
  expect(stderr).toMatch(/Always naming the commonest class would meet this target too.*--recall/s);
});

test('a band says how many covered rows taught it, and apply warns of the band and of other rows', async () => {
  const rows = scoredRows(900).map((row) =>
    Math.abs(row.score - 0.5) < 0.2 && row.id % 2 ? { ...row, truth: row.id % 4 === 1 ? 'yes' : 'no' } : row,
  );
  const { job, records } = jobspace({ 'in.csv': rows.slice(0, 600), 'later.csv': rows.slice(600) });
  const options = { file: 'in.csv', score: 'score', answersFrom: 'truth', accuracy: 0.95, abstain: true, budget: 200 };
  const { rule, certificate, notes } = await job('ask', options);
  const before = records().slice(
    0,
    records().findLastIndex(({ type }) => type === 'attempt'),
  );
  const taught = before.filter(({ cells }) => cells && predict(rule, { score: cells[0] }, { abstain: true })).length;
  expect(certificate).toMatchObject({ verdict: 'met', taught });
  expect(describeCertificate(certificate)).toContain(`include ${taught} whose labels taught the rule`);
  expect(notes).toMatch(/rows that come later, audit a fresh sample.*`population` and `abstain`/);

  const apply = async (more) => (await job('apply', { rule: 'rule.json', out: 'out.csv', ...more })).notes;
  expect(await apply({ file: 'in.csv', abstain: false })).toContain('band of close calls, which were labelled too');
  expect(await apply({ file: 'in.csv' })).not.toContain('Warning');
  expect(await apply({ file: 'later.csv', abstain: true })).toMatch(/may do worse on this one.*"population":true/);
});

test('a label column that the table contradicts is counted aloud', async () => {
  const rows = scoredRows(200).map((row) => ({ ...row, given: '' }));
  const { job, read, write } = jobspace({ 'in.csv': rows });
  const options = { ...LABEL, label: 'given', accuracy: 0.8 };
  await job('label', options);
  const table = parseCsv(read('out.csv'));
  const rowsBy = (by, count) => table.filter(({ labelled_by }) => labelled_by === by).slice(0, count);
  for (const { id, prediction } of [...rowsBy('source', 7), ...rowsBy('fewlabel', 4)])
    rows[id].given = prediction === 'yes' ? 'no' : 'yes';
  write('in.csv', rows);
  const { notes } = await job('label', options);
  expect(parseCsv(read('out.csv')).filter(({ given, prediction }) => given && given !== prediction)).toHaveLength(11);
  expect(notes).toMatch(
    /contradicts the label column in 11 rows.*only teaches.* 7 of those rows hold the source's own answer/,
  );
  expect(notes).toContain('For learning, the label column overrules the journal');
});

test.each([
  ['renamed', 'accounts'],
  ['merged', 'billing'],
])('a class that is %s after a pass changes in every row, and the certificate stands', async (_, to) => {
  const [rows, options] = [tickets(200), { text: 'message', accuracy: 0.8, ...memoryJournal() }];
  const interview = createLabelling(rows, options);
  await answerUntil(interview, (row) => row.topic);
  const { predictions, certificate, labelsUsed } = interview.result();
  await interview.rename('login', to);
  const resumed = await label(rows, options, () => Promise.reject(new Error('It asked a question.')));
  for (const result of [interview.result(), resumed]) {
    expect(result.predictions).toEqual(predictions.map((name) => (name === 'login' ? to : name)));
    expect(result).toMatchObject({ labelsUsed, certificate: { verdict: 'met', claims: certificate.claims } });
  }
});

describe('forecasts', () => {
  test("a labelled table's audit has the same forecast when it is resumed", async () => {
    const [rows, options] = [
      scoredRows(1000, { flipped: 0.02 }),
      { score: 'score', accuracy: 0.95, ...memoryJournal() },
    ];
    const interview = createLabelling(rows, options);
    for (const drawn of [1, 25, 45]) {
      await answerUntil(interview, truthOf, ({ target }) => target.drawn >= drawn);
      const resumed = createLabelling(rows, { ...options, journal: [...options.journal], onRecord: undefined });
      expect(interview.progress()).toMatchObject({
        isAuditing: true,
        target: { drawn, likelyMore: expect.any(Number) },
      });
      expect(resumed.progress().target).toEqual(interview.progress().target);
    }
  });

  test("another source's answers are no part of a table's forecast, which is not told over and over", async () => {
    const rows = scoredRows(1000, { flipped: 0.03 }).map((row) => ({ ...row, cheap: row.truth }));
    const files = {
      'in.csv': rows,
      'rule.json': { format: 1, kind: 'cutoff', column: 'score', cutoff: 0.5, above: 'yes', below: 'no' },
    };
    const { job } = jobspace(files);
    await job('audit', { rule: 'rule.json', file: 'in.csv', answersFrom: 'cheap', budget: 500 });
    const { notes, certificate } = await job('label', { ...LABEL, accuracy: 0.9 });
    const forecastsIn = (text) => text.match(/After \d+ answers?: .* to [\d,]+ answers in all/g);
    const told = forecastsIn(notes);
    expect(certificate.answered).toBeLessThan(250);
    expect(told.length).toBeGreaterThan(0);
    expect(told.length).toBeLessThan(5);
    expect(told).toEqual(forecastsIn((await jobspace(files).job('label', { ...LABEL, accuracy: 0.9 })).notes));
    for (const line of told) expect(Number(line.match(/\d+/))).toBeLessThanOrEqual(certificate.answered);
  });
});

describe('offers', () => {
  /** Gives the offered command to a shell, just as it was printed. */
  function accept({ folder }, stdout) {
    const [, command] = /^ {2}(fewlabel ask .*)$/m.exec(stdout);
    const script = `fewlabel() { "$NODE" "$CLI" "$@" --json; }; ${command}`;
    const env = { ...process.env, NODE: process.execPath, CLI };
    return JSON.parse(spawnSync('sh', ['-c', script], { cwd: folder, encoding: 'utf8', env }).stdout);
  }

  test.each([[[]], [['--budget', '100000']]])(
    'a precision is certified early with %j, and more recall is offered',
    (budget) => {
      const space = jobspace({
        "Jo's rows.csv": listings(2500).map((row) => (row.id % 25 ? row : { ...row, verdict: 'different' })),
      });
      const flags = '--numbers title_words,price_gap --answers-from verdict --precision 0.9 --positive match';
      const { stdout } = space.succeed(['ask', "Jo's rows.csv", ...flags.split(' '), ...budget]);
      expect(stdout).toContain('Certified');
      const spent = space.answers().length;
      expect(spent).toBeLessThanOrEqual(ALLOWANCE.labelsOncePassed);
      const found = space
        .json(['apply', 'rule.json', "Jo's rows.csv", '--out', 'out.csv'])
        .classes.find(({ name }) => name === 'match').rows;
      const { certificate, labelsUsed, coverage } = accept(space, stdout);
      expect(certificate.verdict).toBe('met');
      expect(labelsUsed).toBeGreaterThan(spent);
      expect(coverage.classes.find(({ name }) => name === 'match').rows).toBeGreaterThanOrEqual(found);
    },
  );

  test('nothing is offered where the target is out of reach', async () => {
    const rows = scoredRows(5000, { flipped: 0.15, cutoff: 0.6 });
    const options = { file: 'in.csv', score: 'score', answersFrom: 'truth', accuracy: 0.98 };
    const { stopReason, offer } = await jobspace({ 'in.csv': rows }).job('ask', options);
    expect({ stopReason, offer }).toEqual({ stopReason: 'out-of-reach', offer: undefined });
  });
});
