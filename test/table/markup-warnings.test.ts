import { expect, test } from 'vitest';
import { markupWarnings } from '../../src/data/dataset/input-warnings.ts';

const warningsOf = (cell) => markupWarnings({ text: ['note'], categories: [] }, [[cell], [cell], ['']]);

test('a column of objects is warned of with the fields to name, unless it has none', () => {
  expect(warningsOf('{"user": {"name": "x"}, "body": "y"}')).toEqual([
    expect.stringContaining('you mean: "note.user.name" and "note.body".'),
  ]);
  expect(warningsOf('{}')).toEqual([]);
});
