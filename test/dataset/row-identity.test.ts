import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RowIdentities } from '../../src/data/dataset/row-identity.ts';

test('identical rows are numbered by their key and then by their place, one at a time or all at once', () => {
  const rowsWithTwins = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.constantFrom(0, 7, 2 ** 31 - 1)));
  fc.assert(
    fc.property(rowsWithTwins, (rows) => {
      const identities = new RowIdentities(['cell'], ['cell']);
      for (const [cell, key] of rows) identities.add([cell], key);
      const ordered = rows.toSorted((left, right) => left[1] - right[1]);
      const expected = rows.map((row) => 1 + ordered.filter(([cell]) => cell === row[0]).indexOf(row));
      expect(rows.map((_, row) => Number(identities.idOf(row).split('-')[1]))).toEqual(expected);
      expect(Array.from(identities.copies)).toEqual(expected);
    }),
  );
});
