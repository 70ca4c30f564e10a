import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { randomStream } from '../../src/base/math/random.ts';
import { ask, audit, createInterview, describeRule, formatRule, learn, parseRule, predict } from '../../src/index.ts';
import { CLI, parseCsv, ROOT, workspace } from '../support/workspace.ts';

const CARD = {
  format: 2,
  kind: 'tokens',
  tokeniser: 1,
  text: [],
  categories: [],
  numbers: ['x', 'y'],
  combine: 'sum',
  classes: [
    { name: 'no', start: 4, tokens: [{ column: 'y', below: 0, points: 2 }] },
    {
      name: 'yes',
      start: 0,
      tokens: [
        { column: 'x', atLeast: 0.6, points: 3 },
        { column: 'x', atLeast: 0.8, points: 3 },
        { column: 'y', missing: true, points: 2 },
      ],
    },
  ],
};

function table(seed, count, truthOf) {
  const random = randomStream(seed, 'numbers');
  return Array.from({ length: count }, () => {
    const row = {
      x: Number(random().toFixed(3)),
      y: Math.round(200 * random() - 100),
      kind: random() < 0.5 ? 'a' : 'b',
    };
    return { ...row, truth: truthOf(row) ? 'yes' : 'no' };
  });
}
const withLabels = (rows, count) => rows.map((row, at) => ({ ...row, given: at < count ? row.truth : '' }));
const errorOf = (rule, rows) => rows.filter((row) => predict(rule, row) !== row.truth).length / rows.length;
const INPUT = { numbers: ['x', 'y'], categories: 'kind' };

describe('a rule with numbers', () => {
  test('predicts as its tokens add up', () => {
    const number = fc.oneof(fc.double(), fc.constantFrom(0.6, 0.8, -0, null));
    fc.assert(
      fc.property(number, number, (x, y) => {
        const [a, b] = [x ?? Number.NaN, y ?? Number.NaN];
        const lead = 3 * (a >= 0.6) + 3 * (a >= 0.8) + 2 * Number.isNaN(b) - 4 - 2 * (b < 0);
        expect(predict(CARD, { x, y })).toBe(lead > 0 ? 'yes' : 'no');
      }),
    );
  });

  test('prints as ranges whose points are summed', () => {
    expect(describeRule(CARD).replace(/ +/g, ' ')).toContain(
      ' x 0.6 to 0.8 yes +3\n 0.8 or more yes +6\n y under 0 no +2\n missing yes +2',
    );
  });

  test.each([
    [{ format: 6 }, 'Upgrade'],
    [{ numbers: ['x'] }, 'Add that column to "numbers"'],
    [{ categories: ['x'] }, 'listed twice'],
    [{ classes: [{ name: 'a', start: 0, tokens: [{ column: 'x', atLeast: 1, below: 2, points: 1 }] }] }, 'one of'],
  ])('with %j is refused', (change, message) => {
    expect(() => parseRule({ ...CARD, ...change })).toThrow(message);
  });

  test('loses its certificate when a cut is edited', async () => {
    const rows = table(0, 300, (row) => predict(CARD, row) === 'yes');
    const { rule } = await audit(CARD, rows, { accuracy: 0.9 }, (row) => row.truth);
    expect(describeRule(parseRule(formatRule(rule)))).toContain('Certified');
    expect(describeRule(parseRule(formatRule(rule).replace('"atLeast": 0.8', '"atLeast": 0.81')))).toContain('edited');
  });
});

describe('the learner', () => {
  test.each([
    ['a slanted line', ({ x, y }) => x + y / 200 > 0.5, 0.08],
    ['a band', ({ y }) => y > -20 && y < 40, 0.04],
    ['a cut-off for each category', ({ x, kind }) => x > (kind === 'a' ? 0.3 : 0.7), 0.04],
  ])('finds %s', async (_, truthOf, most) => {
    const { rule } = await ask(table(0, 1500, truthOf), { ...INPUT, budget: 60 }, (row) => row.truth);
    expect(errorOf(rule, table(1, 1000, truthOf))).toBeLessThan(most);
    expect(rule.classes.flatMap(({ tokens }) => tokens).length).toBeLessThanOrEqual(40);
  });

  test('takes a blank as missing, not as zero, and bears infinities and a constant column', () => {
    const rows = table(0, 600, ({ x }) => x < 0.3).map((row, at) => ({
      ...row,
      x: 1,
      y: row.truth === 'yes' ? null : [0, 0, 5, -5, Infinity, -Infinity][at % 6],
    }));
    const { rule } = learn(withLabels(rows, 40), { numbers: ['x', 'y'], label: 'given' });
    expect(errorOf(parseRule(formatRule(rule)), rows)).toBe(0);
  });

  test('leaves columns of noise out of its leading tokens', () => {
    const random = randomStream('noise');
    const idle = Array.from({ length: 15 }, (_, at) => `idle${at}`);
    const rows = table(0, 1000, ({ x }) => x > 0.6).map((row) => ({
      ...row,
      ...Object.fromEntries(idle.map((name) => [name, random()])),
    }));
    const { rule } = learn(withLabels(rows, 100), { numbers: ['x', ...idle], label: 'given' });
    expect([rule.classes.map(({ tokens }) => tokens[0].column), errorOf(rule, rows) < 0.05]).toEqual([
      ['x', 'x'],
      true,
    ]);
  });

  test('gives the same rule for a re-sorted table', () => {
    const rows = withLabels(
      table(0, 500, ({ x, y }) => x + y / 200 > 0.5),
      30,
    );
    const [forward, backward] = [rows, rows.toReversed()].map((some) => learn(some, { ...INPUT, label: 'given' }).rule);
    expect(backward).toEqual(forward);
  });

  test('takes a hint on a category, and none on a number', async () => {
    const interview = createInterview(
      withLabels(
        table(0, 200, ({ kind }) => kind === 'a'),
        6,
      ),
      { ...INPUT, label: 'given' },
    );
    await interview.teach('kind=a', 'yes');
    await expect(interview.ban({ column: 'x', atLeast: 1 })).rejects.toThrow('pin it');
    expect(predict(interview.result().rule, { x: 0.5, y: 0, kind: 'a' })).toBe('yes');
  });
});

describe('on the command line', () => {
  const rows = table(0, 400, ({ x }) => x > 0.5);

  test('rules and journals are written in the latest format, whatever their columns', () => {
    const { json, records } = workspace({ 'in.csv': rows });
    const formatsOf = (input, name) => [
      json(`ask in.csv ${input} --answers-from truth --budget 8 --out ${name}.json`).rule.format,
      records(`${name}.labels.jsonl`)[0].format,
    ];
    expect([formatsOf('--categories kind', 'old'), formatsOf('--numbers x', 'new')]).toEqual([
      [2, 4],
      [2, 4],
    ]);
  });

  test('a cell that is no number is named by file, line and column', () => {
    const { run } = workspace({ 'in.csv': 'x,y,label\n1,2,a\n3,12 kg,b\n', 'rule.json': CARD });
    for (const command of ['learn in.csv --numbers x,y --label label --out new.json', 'apply rule.json in.csv']) {
      expect(run(command)).toMatchObject({ status: 2, stderr: expect.stringMatching(/in.csv.*line 3.*"12 kg".*"y"/) });
    }
  });

  test('each column has its own decimal mark, and apply explains by thresholds', () => {
    const { succeed } = workspace({ 'in.csv': 'x;y\n0,9;1.5\n0,7;\n', 'rule.json': CARD });
    expect(parseCsv(succeed('apply rule.json in.csv --explain').stdout).map((row) => row.prediction_reason)).toEqual([
      'x >= 0.6 (3); x >= 0.8 (3)',
      'x >= 0.6 (3); y missing (2)',
    ]);
  });

  test('with no input flag, the error lists the columns and a command that runs', () => {
    const notes = ['left at the door', 'paid in cash', 'will call back'];
    const { run, folder } = workspace({
      'my data.csv': rows.map((row, at) => ({ id: at + 1, "it's, a note": `${notes[at % 3]} ${at}`, ...row })),
    });
    const { status, stderr } = run(['learn', 'my data.csv', '--label', 'truth']);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/id +left out: an id/)]);
    const command = /^ +fewlabel (.*)$/m.exec(stderr)[1];
    const printed = execSync(`"${process.execPath}" "${CLI}" ${command} --json`, { cwd: folder, encoding: 'utf8' });
    expect(JSON.parse(printed).rule).toMatchObject({
      text: ["it's, a note"],
      categories: ['kind'],
      numbers: ['x', 'y'],
    });
  });

  test('amounts that are named as categories get a warning', () => {
    const { stderr } = workspace({ 'in.csv': rows }).succeed('learn in.csv --categories x,kind --label truth');
    expect(stderr.match(/Warning.*/g)).toEqual([expect.stringMatching(/"x" holds many.*--numbers/)]);
  });

  test('a format 2 rule and journal open whole', () => {
    const names = ['table.csv', 'card.json', 'card.labels.jsonl', 'predicted.csv'];
    const files = Object.fromEntries(
      names.map((name) => [name, readFileSync(join(ROOT, 'test/fixtures/format-2', name), 'utf8')]),
    );
    const { succeed, json, read } = workspace(files);
    expect(succeed('apply card.json table.csv').stdout).toBe(files['predicted.csv']);
    const { certificate } = json('audit card.json table.csv --answers-from truth --accuracy 0.7');
    // The claim now states its count too, and the commonest class's share, which is no part of it, is estimated anew.
    const saved = JSON.parse(files['card.json']).certificate;
    const claims = [{ ...saved.claims[0], count: 10, of: 10, estimate: 1 }];
    expect([certificate, read('card.labels.jsonl')]).toEqual([
      { ...saved, claims, majorityShare: expect.any(Number) },
      files['card.labels.jsonl'],
    ]);
  });
});
