import fc from 'fast-check';
import { expect, test } from 'vitest';
import { randomStream } from '../../src/base/math/random.ts';
import { multiplySparse, sparseRows, transpose } from '../../src/base/math/sparse.ts';
import { leadingSpectrum } from '../../src/base/math/svd.ts';

function sparseOf(rows: boolean[][]) {
  return sparseRows(
    rows.map((row) => [...row.keys()].filter((column) => row[column])),
    rows[0].length,
  );
}

test('a sparse product equals the product written out', () => {
  const rowsOfNine = fc.array(fc.array(fc.boolean(), { minLength: 9, maxLength: 9 }), { minLength: 1 });
  fc.assert(
    fc.property(rowsOfNine, fc.array(fc.nat(99), { minLength: 18, maxLength: 18 }), (rows, dense) => {
      const expected = rows.flatMap((row) =>
        [0, 1].map((k) => row.reduce((total, isOne, column) => total + (isOne ? dense[column * 2 + k] : 0), 0)),
      );
      expect([...multiplySparse(sparseOf(rows), Float64Array.from(dense), 2)]).toEqual(expected);
      expect(transpose(sparseOf(rows))).toEqual(sparseOf(rows[0].map((_, column) => rows.map((row) => row[column]))));
    }),
  );
});

test('blocks of ones have their areas as squared singular values, then zeros', () => {
  const blocks = [0, 0, 0, 0, 1, 1, 1, 2, 2];
  const matrix = sparseOf(blocks.map((block) => blocks.map((other) => other === block)));
  const multiply = (dense: Float64Array, width: number) =>
    multiplySparse(transpose(matrix), multiplySparse(matrix, dense, width), width);
  const { values, vectors } = leadingSpectrum(multiply, 9, 5, 3, randomStream(1));
  for (const [k, area] of [16, 9, 4, 0, 0].entries()) expect(values[k]).toBeCloseTo(area, 6);
  for (const [column, block] of blocks.entries()) {
    expect(Math.abs(vectors[column * 5])).toBeCloseTo(block === 0 ? 0.5 : 0, 6);
  }
});
