import { describe, expect, test } from 'vitest';
import { randomStream, shuffle } from '../../src/base/math/random.ts';
import { ask, createInterview, learn, predict } from '../../src/index.ts';
import { plantedTable, posteriorMedian } from '../../src/theory.ts';
import { workspace } from '../support/workspace.ts';

const scored = (text) =>
  text.split(' ').map((item) => ({ score: Number.parseFloat(item), label: /[a-z]$/.exec(item)?.[0] }));
const cutoffOf = (text, options) => learn(scored(text), { score: 'score', label: 'label', ...options }).rule;

describe('cut-offs', () => {
  test('the midpoint halves the distance, and the rank midpoint the rows', () => {
    expect(cutoffOf('0a 1 2 3 100b', { method: 'midpoint' })).toMatchObject({ cutoff: 50, above: 'b', below: 'a' });
    expect(cutoffOf('0b 1 2 3 100a', { method: 'rank-midpoint' })).toMatchObject({ cutoff: 2, above: 'a', below: 'b' });
    expect(cutoffOf('0a 1 2 4 8 100b', { method: 'rank-midpoint' }).cutoff).toBe(3);
    expect(cutoffOf('1a 1.0000000000000002b', { method: 'midpoint' }).cutoff).toBe(1.0000000000000002);
  });

  test('equal scores go together, to the side that would get more of them', () => {
    expect(cutoffOf('0a 1 1 1 5 9b', { method: 'rank-midpoint' }).cutoff).toBe(3);
    expect(cutoffOf('0a 1 5 5 5 9b', { method: 'rank-midpoint' }).cutoff).toBe(3);
  });

  test('with --noise the saved rule is the posterior median on the pool', () => {
    const random = randomStream('median');
    for (let run = 0; run < 50; run++) {
      const rows = Array.from({ length: 80 }, (_, score) => ({
        score,
        label: random() < 0.4 ? (score < 40 !== random() < 0.1 ? 'low' : 'high') : '',
      }));
      const { rule } = learn(rows, { score: 'score', label: 'label', method: 'rank-midpoint', noise: 0.1 });
      const sample = rows
        .filter(({ label }) => label)
        .map(({ score, label }) => ({ x: score, positive: label === 'low' }));
      const pool = rows.filter(({ label }) => !label).map(({ score }) => score);
      for (const score of pool) {
        const said = [0.25, 0.75].map((coin) =>
          posteriorMedian(
            sample,
            pool.filter((x) => x !== score),
            0.1,
            () => coin,
          )(score),
        );
        expect(said).toContain(predict(rule, { score }) === 'low');
      }
    }
  });

  test('bisection finds every boundary, in either direction, in 2 + log2(N) labels', async () => {
    const rows = shuffle(
      Array.from({ length: 65 }, (_, score) => ({ score })),
      randomStream(0),
    );
    for (let boundary = 0; boundary <= 65; boundary++) {
      const truth = ({ score }) => String(score < boundary === (boundary % 2 === 0));
      const { rule, labelsUsed, stopReason } = await ask(rows, { score: 'score', method: 'bisect' }, truth);
      expect(rows.map((row) => predict(rule, row))).toEqual(rows.map(truth));
      expect([labelsUsed <= 8, stopReason]).toEqual([true, 'stopping-rule']);
    }
  });
});

describe('token rules', () => {
  const rows = plantedTable({ groups: 4, groupSize: 30, nonIndicators: 2 }, 1500);
  const isRight = (rule) => rows.every((row) => predict(rule, row) === row.truth);

  test.each(['cover', 'neighbour'])(
    '%s reads labels in random order, so a sorted file gives the same rule',
    (method) => {
      const options = { text: 'text', label: 'label', method };
      const { rule } = learn(rows, options);
      expect([isRight(rule), rule.combine, rule.classes[0].name, rule.certificate]).toEqual([
        true,
        'strongest',
        'negative',
        undefined,
      ]);
      expect(
        learn(
          rows.toSorted((a, b) => a.label.localeCompare(b.label)),
          options,
        ).rule,
      ).toEqual(rule);
      expect(learn(rows, { ...options, positive: 'negative' }).rule.classes[0].name).toBe('positive');
    },
  );

  test('bisect bears skips, and resumes and undoes by replay', async () => {
    const journal = [];
    const answerer = (row, { index }) => (index % 3 === 0 ? undefined : row.label);
    const options = { text: 'text', method: 'bisect' };
    const unbroken = await ask(rows, options, answerer);
    await ask(rows, { ...options, budget: 12, onRecord: (record) => void journal.push(record) }, answerer);
    expect(await ask(rows, { ...options, journal }, answerer)).toEqual(unbroken);
    expect([isRight(unbroken.rule), unbroken.stopReason]).toEqual([true, 'stopping-rule']);
    const interview = createInterview(rows, { ...options, journal });
    const question = await interview.next();
    await interview.answer(question, 'positive');
    await interview.next();
    await interview.undo();
    expect(await interview.next()).toEqual(question);
  });

  test('a component that no label reaches is reported as a guess', () => {
    const few = [{ text: 'a b', label: 'yes' }, { text: 'c', label: 'no' }, { text: 'd e' }, { text: 'b' }];
    const { rule, warnings } = learn(few, { text: 'text', label: 'label', method: 'cover' });
    expect(few.map((row) => predict(rule, row, { abstain: true }))).toEqual(['yes', 'no', undefined, 'yes']);
    expect(warnings.join()).toContain('No label reaches 1 row');
  });
});

describe('on the command line', () => {
  test.each([
    [
      's,l\n1,a\n2,b\n3,a\n',
      '--score s --method rank-midpoint',
      2,
      /row 1 \(a\): 1\n.*row 2 \(b\): 2\n.*row 3 \(a\): 3\nLeave out --method/,
    ],
    ['t,l\nx y,a\nx,b\ny,b\n', '--text t --method neighbour', 2, /row (2 \(b\): x|3 \(b\): y)\n.*row 1 \(a\): x y\n/],
    ['t,l\nx,a\ny,b\nx y,\n', '--text t --method cover', 2, /row 3 \(unlabeled\): x y/],
    ['t,l\nx,a\n?,\n', '--text t --method cover', 2, /hold none.\n.*row 2/],
    ['t,l\nx,a\ny,b\nx z,\nz y,\n', '--text t --method cover --search-limit 1', 1, /gave up.*may still exist/],
    ['t,l\nx,a\ny,b\nz,c\n', '--text t --method cover', 2, /two classes/],
    ['t,l\nx,a\ny,b\n', '--text t --noise 0.1', 2, /no use for --noise/],
    ['t,l\nx,a\ny,b\n', '--text t --method bisect', 2, /or run fewlabel ask/],
  ])('%j with %s is refused', (csv, flags, status, message) => {
    expect(workspace({ 'in.csv': csv }).run(`learn in.csv --label l ${flags}`)).toMatchObject({
      status,
      stderr: expect.stringMatching(message),
    });
  });

  test('plan gives each theorem its rows', () => {
    const { thresholds, disjunctions } = workspace().json(
      'plan --epsilon 0.05 --tokens 100 --components 4 --noise 0.1',
    );
    expect(thresholds.find(({ method }) => method === 'mass midpoint').labels).toBe(9);
    expect(disjunctions.find(({ method }) => method === 'cover').unlabeled).toBe(2272);
    expect(disjunctions.find(({ method }) => method === 'bisect').labels).toBe(76);
  });
});
