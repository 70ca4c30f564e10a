// Situations that users of similar tools have run into.
import { expect, test } from 'vitest';
import { randomStream, shuffle } from '../../src/base/math/random.ts';
import { ask, describeRule, learn, predict } from '../../src/index.ts';

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

test('rows of a cluster that no label reaches, and an empty text, are left blank when abstaining', () => {
  const clusterRow = (stem, at) => ({ text: `${stem}${at % 5} ${stem}${(at + 1 + (at % 3)) % 5}`, label: '' });
  const rows = [...['a', 'b', 'c'].flatMap((stem) => times(30, (at) => clusterRow(stem, at))), { text: '', label: '' }];
  [rows[0].label, rows[30].label] = ['first', 'second'];
  const { rule, coverage } = learn(rows, { text: 'text', label: 'label' });
  const expected = [...Array(30).fill('first'), ...Array(30).fill('second'), ...Array(31).fill(undefined)];
  expect([rows.map((row) => predict(rule, row, { abstain: true })), coverage.uncovered]).toEqual([expected, 31]);
});

test('positives below the negatives, with overlap, get a true certificate in the right direction or none', async () => {
  const random = randomStream('overlap');
  const rows = times(4000, (at) =>
    at % 2 ? { score: 0.83 + 0.169 * random(), truth: 'no' } : { score: 0.7 + 0.25 * random(), truth: 'yes' },
  );
  const { rule, certificate } = await ask(
    rows,
    { score: 'score', positive: 'yes', precision: 0.99, budget: 900 },
    (row) => row.truth,
  );
  const called = rows.filter((row) => predict(rule, row) === 'yes');
  expect([certificate.verdict, rule.below]).toEqual(['met', 'yes']);
  expect(called.filter(({ truth }) => truth === 'yes').length / called.length).toBeGreaterThanOrEqual(0.99);
  expect(called.length).toBeGreaterThan(800);
});

test('skips near the boundary never return, and the certificate counts them against the rule', async () => {
  const rows = times(1000, (score) => ({ score }));
  const asked = [];
  const { certificate, labelsUsed } = await ask(rows, { score: 'score', accuracy: 0.9, budget: 200 }, ({ score }) => {
    asked.push(score);
    return Math.abs(score - 500) < 150 ? undefined : score > 500;
  });
  expect([new Set(asked).size, labelsUsed, certificate.verdict]).toEqual([200, 200, 'undecided']);
});

test('50 positives in 50,000 rows are found', async () => {
  const rows = shuffle(
    times(50_000, (score) => ({ score })),
    randomStream(0),
  );
  const { coverage } = await ask(rows, { score: 'score', budget: 40 }, ({ score }) =>
    score >= 49_950 ? 'rare' : 'usual',
  );
  expect(coverage.classes[0]).toMatchObject({ name: 'rare', rows: 50 });
});

test('a narrow range of scores prints the very cut-off that is saved', async () => {
  const rows = times(6000, (at) => ({ score: 0.65 + at / 1e5 }));
  const { rule } = await ask(rows, { score: 'score', budget: 25 }, ({ score }) => score > 0.683175);
  expect(Number(/>= (\S+)/.exec(describeRule(rule))[1])).toBe(rule.cutoff);
  expect(rows.filter((row) => predict(rule, row) !== String(row.score > 0.683175))).toEqual([]);
});

test('a class may be called __proto__', async () => {
  const rows = times(40, (at) => ({ text: at % 2 ? `red apple ${at}x` : `blue sky ${at}x` }));
  const { rule } = await ask(rows, { text: 'text', budget: 4 }, ({ text }) =>
    text.startsWith('red') ? '__proto__' : 'constructor',
  );
  expect([predict(rule, { text: 'red apple' }), predict(rule, { text: 'blue sky' })]).toEqual([
    '__proto__',
    'constructor',
  ]);
});
