import { expect, test } from 'vitest';
import { sum } from '../../src/base/math/dense.ts';
import { randomStream } from '../../src/base/math/random.ts';
import { agreementOf, alphaOf } from '../../src/data/team/agreement.ts';

const ratingsOf = (coders) =>
  [...coders[0]].map(
    (_, unit) => new Map(coders.flatMap((line, coder) => (line[unit] === '.' ? [] : [[`coder ${coder}`, line[unit]]]))),
  );
const agreementAmong = (rows) => agreementOf({ rows, undecided: 0, setAside: [] });

test('alpha is 0.743 on the example with missing values in Krippendorff, "Computing Krippendorff\'s alpha-reliability" (2011)', () => {
  const { alpha, overlaps, agreed, confusions } = agreementAmong(
    ratingsOf(['123321412...', '1233224125.3', '.3332342251.', '12332441251.']),
  );
  expect([alpha.estimate, overlaps, agreed]).toEqual([0.743, 11, 8]);
  expect(confusions.map(({ classes, count }) => `${classes}: ${count}`).sort()).toEqual([
    '1,2: 4',
    '1,3: 1',
    '1,4: 1',
    '2,3: 4',
    '2,4: 1',
    '3,4: 1',
  ]);
});

/** A person gives the true class, or with the chance `slip` one that is drawn from the classes' shares. Alpha is then (1 − slip)². */
function rated(random, shares, slips, rows) {
  const draw = () => {
    const point = random();
    return String(shares.findIndex((_, at) => point < sum(shares.slice(0, at + 1))));
  };
  return Array.from({ length: rows }, (_, row) => {
    const [truth, first] = [draw(), row % slips.length];
    const second = (first + 1 + (Math.floor(row / slips.length) % (slips.length - 1))) % slips.length;
    return new Map([first, second].map((person) => [`p${person}`, random() < slips[person] ? draw() : truth]));
  });
}

test.each([[[0.5, 0.5]], [[0.95, 0.05]], [[0.4, 0.3, 0.1, 0.1, 0.05, 0.05]]])(
  'with shares %j, its range misses at most one time in twenty, and a range half as wide does not',
  (shares) => {
    const random = randomStream('alpha', String(shares));
    let narrowMisses = 0;
    for (const slip of [0.02, 0.1, 0.3, 0.7])
      for (const rows of [10, 40, 200]) {
        const truth = (1 - slip) ** 2;
        const ranges = Array.from({ length: 300 }, () => alphaOf(rated(random, shares, [slip, slip], rows))).filter(
          Boolean,
        );
        const misses = (scale) =>
          ranges.filter(
            ({ estimate, lower, upper }) =>
              truth < estimate + scale * (lower - estimate) || truth > estimate + scale * (upper - estimate),
          ).length;
        // Of 300 draws with a chance of 5%, more than 27 come once in a thousand.
        expect(misses(1), `${slip} slips on ${rows} rows`).toBeLessThanOrEqual(27);
        narrowMisses = Math.max(narrowMisses, misses(0.5));
      }
    expect(narrowMisses).toBeGreaterThan(27);
  },
);

test('one who answers at random stands out, and nobody does in a team of equals', () => {
  const random = randomStream('standing out');
  const standing = (slips) =>
    Array.from({ length: 100 }, () =>
      agreementAmong(rated(random, [0.4, 0.3, 0.3], slips, 90))
        .members.filter(({ standsOut }) => standsOut)
        .map(({ name }) => name)
        .join(),
    );
  expect(standing([0.1, 0.1, 1]).filter((names) => names === 'p2').length).toBeGreaterThanOrEqual(95);
  expect(standing([0.1, 0.1, 0.1]).filter(Boolean).length).toBeLessThanOrEqual(5);
});
