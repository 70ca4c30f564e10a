import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { randomStream, shuffle } from '../../src/base/math/random.ts';
import { InputError } from '../../src/base/messages.ts';
import { ScorePool } from '../../src/data/dataset/score-pool.ts';
import { createPosteriorLearner } from '../../src/learn/cutoff/learner.ts';
import { withLocalFit } from '../../src/learn/cutoff/local-fit.ts';
import { Prior } from '../../src/learn/cutoff/posterior.ts';

const poolOf = (scores) => new ScorePool('score', Float64Array.from(scores));
const learnerOf = (scores, seed = 0) => createPosteriorLearner(poolOf(scores), { seed });
const evidence = (answers) => ({ answers, classes: [] });
const given = (labels) => evidence(labels.map((label, row) => ({ row, label, reason: 'given' })));
const predictions = ({ rule }, scores) => scores.map((score) => (score >= rule.cutoff ? rule.above : rule.below));
const ramp = (size) => Array.from({ length: size }, (_, row) => row / size);
const yesFrom = (first) => (row) => (row >= first ? 'yes' : 'no');

function interview(learner, labelOf, budget) {
  const answers = [];
  while (answers.length < budget) {
    const [request] = learner.next(evidence(answers), 1);
    if (request === undefined) break;
    answers.push({ ...request, label: labelOf(request.row) });
  }
  return evidence(answers);
}

/** Two overlapping humps, with the scores rounded so that many are equal. */
function humps(size, seed) {
  const random = randomStream('humps', seed);
  const labels = Array.from({ length: size }, () => (random() < 0.3 ? 'yes' : 'no'));
  const scores = labels.map(
    (label) => Math.round(200 * (random() + random() + random() + (label === 'yes' ? 1 : 0))) / 800,
  );
  return { scores, labels };
}

const withEstimate = (learned) => ({ ...learned, estimate: learned.estimate?.(), doubted: learned.doubted?.() });

describe('the rule', () => {
  test.each([1, 2, 3, 4, 5, 6])(
    'gives the same classes for s, 1 − s and −100·s, and for any names (table %d)',
    (seed) => {
      const { scores, labels } = humps(2000, seed);
      const known = labels.slice(0, 10 * seed);
      const expected = predictions(learnerOf(scores).rule(given(known)), scores);
      expect(new Set(expected).size).toBe(2);
      for (const mapped of [scores.map((score) => 1 - score), scores.map((score) => -100 * score)]) {
        expect(predictions(learnerOf(mapped).rule(given(known)), mapped)).toEqual(expected);
      }
      const rename = (label) => (label === 'yes' ? '__proto__' : 'z');
      expect(predictions(learnerOf(scores).rule(given(known.map(rename))), scores)).toEqual(expected.map(rename));
    },
  );

  test('does not depend on the order of the rows or of the answers', () => {
    const { scores, labels } = humps(1000, 0);
    const order = shuffle([...scores.keys()], randomStream('order'));
    const answers = order.flatMap((old, row) => (old < 60 ? [{ row, label: labels[old], reason: 'given' }] : []));
    const resorted = learnerOf(order.map((old) => scores[old])).rule(evidence(answers));
    expect({
      ...withEstimate(resorted),
      doubted: resorted.doubted().map((doubt) => ({ ...doubt, row: order[doubt.row] })),
    }).toEqual(withEstimate(learnerOf(scores).rule(given(labels.slice(0, 60)))));
  });

  test('is constant when one class is seen', () => {
    expect(learnerOf([1, 2, 3]).rule(given(['no', 'no']))).toMatchObject({
      rule: { above: 'no', below: 'no' },
      warnings: [],
    });
  });

  test.each([
    ['all scores are equal', ramp(30).fill(7)],
    ['the score says nothing', ramp(300)],
  ])('is constant, with a warning, when %s', (_, scores) => {
    const learned = learnerOf(scores).rule(given(scores.map((_, row) => (row % 10 === 5 ? 'yes' : 'no'))));
    expect(learned.rule).toMatchObject({ above: 'no', below: 'no' });
    expect(learned.warnings).toEqual([expect.stringContaining('always says "no" and finds no "yes"')]);
  });

  test('ignores labels on rows with no score, and refuses when there are no others', () => {
    const learner = learnerOf([Number.NaN, 1, 2]);
    expect(learner.rule(given(['yes', 'no'])).rule).toMatchObject({ above: 'no', below: 'no' });
    expect(() => learner.rule(given(['yes']))).toThrow(InputError);
  });

  test('parts three rows, and infinite scores from finite ones', () => {
    for (const scores of [
      [1, 2, 3],
      [1, 2, Infinity],
      [-Infinity, 0, Infinity],
      [-1e308, 1e-300, 1e308],
    ]) {
      for (const labels of [
        ['a', 'a', 'b'],
        ['b', 'a', 'a'],
      ]) {
        expect(predictions(learnerOf(scores).rule(given(labels)), scores)).toEqual(labels);
      }
    }
  });
});

describe('asking', () => {
  test.each([
    [100, 37],
    [10_000, 8300],
    [300_000, 31_007],
    [50_000, 49_950],
    [50_000, 50],
  ])('finds the exact gap in %d clean scores, at row %d, in log₂ N + 8 labels', (size, first) => {
    const scores = ramp(size);
    const learner = learnerOf(scores);
    const { rule } = learner.rule(interview(learner, yesFrom(first), Math.ceil(Math.log2(size)) + 8));
    expect(rule).toMatchObject({ above: 'yes', below: 'no' });
    expect(scores.findIndex((score) => score >= rule.cutoff)).toBe(first);
  });

  test.each([0, 1, 2, 3])('bears a tenth of the labels flipped (seed %d)', (seed) => {
    const random = randomStream('flips', seed);
    const learner = learnerOf(ramp(5000), seed);
    const { rule } = learner.rule(interview(learner, (row) => (row >= 3400 !== random() < 0.1 ? 'yes' : 'no'), 70));
    expect(rule.above).toBe('yes');
    expect(Math.abs(rule.cutoff - 0.68)).toBeLessThan(0.01);
  });

  test('is not stalled by skips around the boundary', () => {
    const learner = learnerOf(ramp(2000));
    const asked = interview(learner, (row) => (Math.abs(row - 700) < 100 ? undefined : yesFrom(700)(row)), 40);
    expect(new Set(asked.answers.map(({ row }) => row)).size).toBe(40);
    expect(Math.abs(learner.rule(asked).rule.cutoff - 0.35)).toBeLessThan(0.05);
  });

  test('spreads a batch over the pool', () => {
    const rows = learnerOf(ramp(1000))
      .next(evidence([]), 8)
      .map(({ row }) => row);
    expect(new Set(rows).size).toBe(8);
    expect(new Set(rows.map((row) => Math.floor(row / 100))).size).toBeGreaterThanOrEqual(6);
  });

  test('picks among equal scores at random', () => {
    const firsts = [0, 1, 2, 3, 4].map((seed) => learnerOf(ramp(1000).fill(1), seed).next(evidence([]), 1)[0].row);
    expect(new Set(firsts).size).toBe(5);
  });

  test('asks each scored row of any table once, and ends with a finite rule', () => {
    const score = fc.oneof(fc.constantFrom(0, 1, Number.NaN, Infinity, -Infinity), fc.double());
    const row = fc.record({ score: score.map((value) => value + 0), label: fc.constantFrom('a', 'b', undefined) });
    fc.assert(
      fc.property(fc.array(row, { maxLength: 14 }), (rows) => {
        const learner = learnerOf(rows.map(({ score }) => score));
        const asked = interview(learner, (at) => rows[at].label, 50);
        const scored = [...rows.keys()].filter((at) => !Number.isNaN(rows[at].score));
        expect(asked.answers.map(({ row }) => row).sort()).toEqual(scored.sort());
        expect(
          learner
            .next(evidence([]), 50)
            .map(({ row }) => row)
            .sort(),
        ).toEqual(scored);
        if (asked.answers.every(({ label }) => label === undefined)) return;
        expect(Number.isFinite(learner.rule(asked).rule.cutoff)).toBe(true);
      }),
    );
  });
});

test('a learner that has been used answers like a fresh one, also after undoing and correcting', () => {
  const { scores, labels } = humps(3000, 9);
  const used = learnerOf(scores, 4);
  const { answers } = interview(used, (row) => labels[row], 40);
  const corrected = (at) => answers.with(at, { ...answers[at], label: answers[at].label === 'yes' ? 'no' : 'yes' });
  for (const state of [answers, answers.slice(0, 25), corrected(12), corrected(0), answers.slice(0, 1), answers]) {
    expect(used.next(evidence(state), 8)).toEqual(learnerOf(scores, 4).next(evidence(state), 8));
    expect(withEstimate(used.rule(evidence(state)))).toEqual(withEstimate(learnerOf(scores, 4).rule(evidence(state))));
  }
});

describe('the posterior mean', () => {
  test('approaches the curve that made the labels', () => {
    const random = randomStream('curve');
    const truth = (rank) => 1 / (1 + Math.exp((3000 - rank) / 400));
    const observations = Array.from({ length: 5000 }, (_, rank) => ({ rank, yes: random() < truth(rank) }));
    const pool = poolOf(ramp(5000));
    const posterior = withLocalFit(new Prior(pool).given(observations), observations, pool);
    for (let rank = 0; rank < 5000; rank += 250)
      expect(Math.abs(posterior.chanceAt(rank) - truth(rank))).toBeLessThan(0.07);
  });

  test('is the mean of the curves that the posterior draws', () => {
    const observations = [50, 200, 410, 420, 430, 800].map((rank) => ({ rank, yes: rank > 415 }));
    const posterior = new Prior(poolOf(ramp(1000))).given(observations);
    const curves = posterior.curves(5000, 0.5);
    for (const rank of [0, 300, 410, 415, 420, 600, 999]) {
      const mean = curves.reduce((sum, curve) => sum + curve.chanceAt(rank), 0) / curves.length;
      expect(posterior.chanceAt(rank)).toBeCloseTo(mean, 2);
    }
  });
});

test('many labels overrule the model where no sigmoid fits', () => {
  // The chance jumps to 0.7 at 0.3 and then creeps up, so the best sigmoid crosses ½ too late.
  const scores = ramp(20_000);
  const random = randomStream('lopsided');
  const labels = scores.map((score) => (random() < (score < 0.3 ? score : 0.55 + 0.45 * score) ? 'yes' : 'no'));
  expect(Math.abs(learnerOf(scores).rule(given(labels)).rule.cutoff - 0.3)).toBeLessThan(0.01);
});
