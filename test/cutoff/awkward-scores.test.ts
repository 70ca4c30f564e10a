import { describe, expect, test } from 'vitest';
import { randomStream } from '../../src/base/math/random.ts';
import { ask, learn } from '../../src/index.ts';

const rows = Array.from({ length: 2000 }, (_, at) => ({ score: at / 20 }));
const SEEDS = [0, 1, 2, 3];

describe('a source that skips', () => {
  test.each(SEEDS)('a band has its edges found and reported (seed %i)', async (seed) => {
    const answer = ({ score }) => (score < 25 ? 'low' : score >= 50 ? 'high' : undefined);
    const { rule, warnings, labelsKnown } = await ask(rows, { score: 'score', budget: 50, seed }, answer);
    const [from, to] = /skipped all .* from (\S+) to (\S+)\./.exec(warnings.join()).slice(1).map(Number);
    expect([from < 26, to > 49, rule.cutoff > 20, rule.cutoff < 55]).toEqual([true, true, true, true]);
    expect(labelsKnown).toBeGreaterThanOrEqual(25);
  });

  test.each(SEEDS)('at random does not hide the cut-off (seed %i)', async (seed) => {
    const random = randomStream(seed, 'skips');
    const answer = ({ score }) => (random() < 0.3 ? undefined : score >= 37 ? 'high' : 'low');
    expect(Math.abs((await ask(rows, { score: 'score', budget: 50, seed }, answer)).rule.cutoff - 37)).toBeLessThan(
      0.5,
    );
  });
});

describe('a class at both ends', () => {
  const truthOf = ({ score }) => (score < 15 || score > 75 ? 'odd' : 'usual');
  const given = (labelOf) => rows.map((row, at) => ({ ...row, label: at % 25 === 0 ? labelOf(row) : '' }));

  test.each(SEEDS)('is found by asking (seed %i)', async (seed) => {
    const { warnings } = await ask(rows, { score: 'score', budget: 32, seed }, truthOf);
    expect(warnings.join()).toContain('"odd" lies at both ends');
  });

  test('is seen in given labels', () => {
    expect(learn(given(truthOf), { score: 'score', label: 'label' }).warnings.join()).toContain('both ends');
  });

  test.each(SEEDS)('is not seen in a noisy cut-off (seed %i)', (seed) => {
    const random = randomStream(seed, 'noise');
    const noisy = given(({ score }) => (score > 50 !== random() < 0.2 ? 'high' : 'low'));
    expect(learn(noisy, { score: 'score', label: 'label' }).warnings).toEqual([]);
  });
});

describe('a long tail in which the classes mix', () => {
  const random = randomStream('tail');
  const table = Array.from({ length: 3000 }, (_, at) => {
    const rank = (at + 0.5) / 3000;
    const chance = rank > 0.98 ? 0.3 : 0.02 + 0.85 / (1 + Math.exp((0.75 - rank) * 30));
    return { score: rank > 0.98 ? 1 + (rank - 0.98) * 300 : rank, truth: random() < chance ? 'yes' : 'no' };
  });

  // A cut-off in the tail errs on over a fifth of the rows, and the best one on a tenth.
  test.each([0, 4, 6, 11])('does not draw every question away from the cut-off (seed %i)', async (seed) => {
    const { rule } = await ask(table, { score: 'score', budget: 60, seed }, ({ truth }) => truth);
    expect(Math.abs(rule.cutoff - 0.76)).toBeLessThan(0.06);
  });
});
