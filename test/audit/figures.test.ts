// The figures beside a certificate, each against a count of the whole table.
import { describe, expect, test } from 'vitest';
import { RULE } from '../../bench/validity/tables.ts';
import { tickets } from '../../examples/tables.mjs';
import { randomIndex, randomStream } from '../../src/base/math/random.ts';
import { audit, compare, count, label, predict } from '../../src/index.ts';
import { jobspace, scoredRows } from '../support/jobs.ts';
import { served } from '../support/served.ts';
import { parseCsv, workspace } from '../support/workspace.ts';

const truthOf = ({ truth }) => truth;
const total = (numbers) => numbers.reduce((sum, one) => sum + one, 0);
const seeds = (length) => [...Array(length).keys()];
const accuracyOf = (rows) => rows.filter((row) => predict(RULE, row) === row.truth).length / rows.length;

describe('an audit with no target', () => {
  test.each([0.5, 0.17, 0.05, 0.01, 0])(
    'with %f of the rows wrong, its range holds its count and is near the width of Wilson',
    async (flipped) => {
      const rows = scoredRows(20_000, { flipped });
      for (const seed of seeds(5)) {
        let right = 0;
        const { certificate } = await audit(RULE, rows, { seed }, (row) => {
          right += Number(predict(RULE, row) === row.truth);
          return row.truth;
        });
        const [{ count: hits, of, estimate, lower, upper }] = certificate.claims;
        expect([hits, of, estimate]).toEqual([right, 200, right / 200]);
        expect([lower <= estimate, estimate <= upper]).toEqual([true, true]);
        const wilson =
          (2 * 1.96 * Math.sqrt((estimate * (1 - estimate)) / 200 + (1.96 / 400) ** 2)) / (1 + 1.96 ** 2 / 200);
        expect(upper - lower).toBeLessThanOrEqual(1.4 * wilson);
      }
    },
  );

  test('an early streak of mistakes does not fix its range for good', async () => {
    let asked = 0;
    const wrongAtFirst = ({ score }) => (score >= 0.5 !== ++asked <= 25 ? 'yes' : 'no');
    const { certificate } = await audit(RULE, scoredRows(5000), { budget: 600 }, wrongAtFirst);
    const [{ lower, upper }] = certificate.claims;
    expect([lower < 575 / 600, upper > 575 / 600, upper - lower > 0.02]).toEqual([true, true, true]);
  });

  test('it opens with its count, and gives the commonest class one figure', () => {
    const { succeed, json } = workspace({
      'in.csv': scoredRows(2000, { flipped: 0.1, cutoff: 0.3 }),
      'rule.json': RULE,
    });
    const command = 'audit rule.json in.csv --answers-from truth';
    const [{ stdout }, { certificate, shares }] = [succeed(command), json(command)];
    expect(stdout).toMatch(
      new RegExp(`^Audited: this rule's accuracy is ${certificate.claims[0].count} of 200, \\d+% \\(\\d+% to \\d+%\\)`),
    );
    expect(stdout).not.toContain('commonest');
    expect(certificate.majorityShare).toBe(shares[0].estimate);
  });

  test('a metric has the same range in the certificate and in the table of classes', async () => {
    const { certificate, byClass } = await audit(
      RULE,
      scoredRows(2000, { flipped: 0.1 }),
      { positive: 'yes' },
      truthOf,
    );
    for (const metric of ['precision', 'recall']) {
      const { lower, upper } = certificate.claims.find((claim) => claim.metric === metric);
      expect(byClass.find(({ name }) => name === 'yes')[metric]).toMatchObject({ lower, upper });
    }
  });
});

test('weighted draws give an estimate near the truth, and no count that passes for a rate', async () => {
  const rows = scoredRows(20_000).map((row) =>
    Math.abs(row.score - 0.5) < 0.03 && row.id % 2 ? { ...row, truth: row.truth === 'yes' ? 'no' : 'yes' } : row,
  );
  const results = [];
  for (const seed of seeds(12)) results.push(await audit(RULE, rows, { accuracy: 0.97, budget: 500, seed }, truthOf));
  const weighted = results.filter(({ certificate }) => certificate.isWeighted);
  const meanOf = (figure) => total(weighted.map(figure)) / weighted.length;
  expect(meanOf(({ certificate }) => certificate.claims[0].estimate)).toBeCloseTo(accuracyOf(rows), 2);
  expect(meanOf(({ mistakes, certificate }) => mistakes.length / certificate.draws)).toBeGreaterThan(
    2 * (1 - accuracyOf(rows)),
  );

  const { run } = workspace({ 'in.csv': rows, 'rule.json': RULE });
  const { stdout } = run('audit rule.json in.csv --answers-from truth --accuracy 0.97 --budget 500');
  expect(stdout).toContain('the doubtful ones more often');
  expect(stdout).not.toMatch(/\d of (?:the )?\d/);
});

describe('shares', () => {
  const random = randomStream('classes');
  const ROWS = seeds(900).map((id) => ({
    id,
    truth: `class ${Math.min(randomIndex(random, 7), randomIndex(random, 7))}`,
  }));
  const percentsIn = (text) => Array.from(text.matchAll(/^ {2}class \d +([\d.]+)%/gm), ([, share]) => Number(share));

  test('they add up to 100%, with skips too, and each lies in its range', async () => {
    for (const seed of seeds(10)) {
      const { shares } = await count(ROWS, { budget: 15 + 9 * seed, seed }, ({ id, truth }) =>
        id % 9 ? truth : undefined,
      );
      expect(total(shares.map(({ estimate }) => estimate))).toBeCloseTo(1, 3);
      for (const { estimate, lower, upper } of shares)
        expect([lower <= estimate, estimate <= upper]).toEqual([true, true]);
    }
  });

  test('as printed they add up to 100%, also after the column is corrected', () => {
    const { succeed, write } = workspace({ 'in.csv': ROWS });
    const printed = () => total(percentsIn(succeed('count in.csv --answers-from truth --budget 100').stdout));
    expect(printed()).toBeCloseTo(100, 6);
    write(
      'in.csv',
      ROWS.map((row) => (row.id % 3 ? row : { ...row, truth: 'class 6' })),
    );
    expect(printed()).toBeCloseTo(100, 6);
  });

  test('once every row is answered, the counts are exact', () => {
    const rows = ROWS.slice(0, 121);
    const { stdout } = workspace({ 'in.csv': rows }).succeed('count in.csv --answers-from truth');
    expect(stdout).toMatch(
      new RegExp(`class 0 +[\\d.]+% +exact +${rows.filter(({ truth }) => truth === 'class 0').length}\\n`),
    );
  });

  test('a count that stops while it is learning gives none', async () => {
    const [stop, answered] = [new AbortController(), []];
    const { shares, draws } = await count(tickets(600), { text: 'message', signal: stop.signal }, ({ topic }) => {
      if (answered.push(topic) === 39) stop.abort();
      return topic;
    });
    expect([shares, draws]).toEqual([[], 0]);
  });
});

test('a mended table says how many guesses changed, and nothing of its predictions before mending', async () => {
  const rows = tickets(600).map((row) => ({ ...row, guess: row.id % 6 ? row.topic : 'billing' }));
  const { succeed, read } = workspace({ 'in.csv': rows });
  const { stdout } = succeed(
    'label in.csv --text message --guess guess --answers-from topic --accuracy 0.95 --out out.csv',
  );
  const changed = parseCsv(read('out.csv')).filter(({ prediction, guess }) => prediction !== guess).length;
  expect(changed).toBeGreaterThan(30);
  expect(stdout).toContain(`differs from the guesses in ${changed} rows`);
  expect(stdout).not.toMatch(/recall|precision/);
  const result = await label(rows, { guess: 'guess', accuracy: 0.8 }, ({ topic }) => topic);
  expect([result.byClass, result.estimate]).toEqual([undefined, undefined]);
});

test('rules that are compared against other classes are not called equal', async () => {
  const inDigits = ({ truth }) => Number(truth === 'yes');
  await expect(compare(RULE, { ...RULE, cutoff: 0.6 }, scoredRows(500), {}, inDigits)).rejects.toThrow(
    'The classes do not match',
  );
});

test('a certificate that an undone correction restores is not called withdrawn', async () => {
  const rows = scoredRows(400);
  const { read } = jobspace({ 'in.csv': rows });
  const page = await served('ask', {
    file: 'in.csv',
    score: 'score',
    classes: ['yes', 'no'],
    accuracy: 0.8,
    recheck: 0,
  });
  let last = 0;
  await page.answerUntil(
    (index) => {
      last = index;
      return rows[index].truth;
    },
    () => false,
  );
  const corrected = await page.send({ action: 'label', index: last, label: rows[last].truth === 'yes' ? 'no' : 'yes' });
  expect(corrected.state.alert.text).toContain('withdrawn');
  await page.send({ action: 'undo' });
  const { certificate, warnings } = await page.close();
  expect([certificate.verdict, JSON.parse(read('rule.json')).certificate.verdict]).toEqual(['met', 'met']);
  expect(warnings.join()).not.toContain('withdrawn');
});

describe('a result opens with its verdict or its estimate, and fits in 40 lines', () => {
  const random = randomStream('many classes');
  const word = (name) => `w${name}x${randomIndex(random, 12)}`;
  const rowsOf = (classes) =>
    seeds(1500).map((id) => {
      const name = id % classes;
      const truth = `class ${name}`;
      return {
        id,
        text: [word(name), word(name), word(name), word(randomIndex(random, classes))].join(' '),
        truth,
        guess: id % 5 ? truth : 'class 0',
        few: id < 400 ? truth : '',
      };
    });

  test.each([2, 7, 60])('with %i classes', (classes) => {
    const { run } = workspace({ 'in.csv': rowsOf(classes) });
    const table = 'in.csv --answers-from truth';
    for (const [command, opening] of [
      ['learn in.csv --text text --label few --out a.json', /^(?:Estimated|There is no estimate)/],
      ['learn in.csv --text text --label few --form model --out m.json', /^(?:Estimated|There is no estimate)/],
      [`ask ${table} --text text --label few --accuracy 0.7 --budget 80 --out b.json`, /^(?:Certified|Not certified)/],
      [`audit a.json ${table}`, /^Audited/],
      [`audit ${table} --guess guess --accuracy 0.95`, /^Not certified/],
      [`label ${table} --guess guess --accuracy 0.6 --out out.csv`, /^Certified/],
      [`count ${table} --guess guess --budget 100`, /^The shares/],
      [`diff a.json b.json ${table} --budget 20`, /^(?:The|These)/],
    ]) {
      const { stdout, stderr } = run(command);
      expect(stdout, command + stderr).toMatch(opening);
      expect(stdout.trimEnd().split('\n').length, command).toBeLessThanOrEqual(40);
    }
  });
});
