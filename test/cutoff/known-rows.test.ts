import { expect, test } from 'vitest';
import { randomStream } from '../../src/base/math/random.ts';
import { learn, predict } from '../../src/index.ts';

const OPTIONS = { score: 'score', label: 'label' };

test('when every row is labelled, no cut-off makes fewer errors than the learned one', () => {
  const random = randomStream('known');
  for (let run = 0; run < 20; run++) {
    const rows = Array.from({ length: 120 }, (_, at) => ({
      score: at >> 1,
      label: at + 40 * random() > 80 ? 'yes' : 'no',
    }));
    const { rule } = learn(rows, OPTIONS);
    const errorsAt = (cutoff) => {
      const other = { ...rule, cutoff };
      return rows.filter((row) => predict(other, row) !== row.label).length;
    };
    expect(errorsAt(rule.cutoff)).toBe(Math.min(...rows.map(({ score }) => errorsAt(score))));
  }
});

test('a slip far from the cut-off is doubted, and the mixed labels beside it are not', () => {
  const rows = Array.from({ length: 100 }, (_, score) => ({
    score,
    label: score >= 50 !== [7, 48, 51].includes(score) ? 'yes' : 'no',
  }));
  expect(learn(rows, OPTIONS).doubts).toMatchObject([
    { index: 7, cells: ['7'], label: 'yes', prediction: 'no', likelier: 'no' },
  ]);
});
