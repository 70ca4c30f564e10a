import { expect, test } from 'vitest';
import { classesOf } from '../../src/app/web/page/start/draft.ts';
import { labelInCell } from '../../src/data/dataset/label-cells.ts';
import { LabelColumn } from '../../src/data/dataset/label-column.ts';
import { tagsInReply } from '../../src/rule/reply-class.ts';

test.each([
  'a;b',
  'b; a;',
  'a,b',
  'a|b',
  'a\nb',
  'a#b',
  'a;A;b',
  '["a", "b"]',
  "['b', 'a']",
  "['a' 'b']",
  "('a', 'b')",
  "{'a', 'b'}",
  '{a,b}',
  '[a, b]',
  'c("a", "b")',
  '{"choices": ["a", "b"]}',
])('%j is the tags a and b', (cell) => {
  expect(labelInCell(cell, { tags: true, classes: ['a', 'b'] })).toBe('a;b');
});

test.each(['none', 'None', '[]', '{}', 'set()', 'character(0)', '(no tag)', '{"choices": []}'])(
  '%j is no tag',
  (cell) => {
    expect(labelInCell(cell, { tags: true })).toBe('(no tag)');
  },
);

test.each(['', ' ', 'NA', 'null'])('%j is an unlabeled row', (cell) => {
  expect(labelInCell(cell, { tags: true })).toBeUndefined();
});

test('a declared tag, or one in a list, is never split', () => {
  const classes = ['late, lost', 'none'];
  const cells = ['late, lost', 'x;Late, lost', '["a, b", "C#"]', 'C#', 'none'];
  expect(cells.map((cell) => labelInCell(cell, { tags: true, classes }))).toEqual([
    'late, lost',
    'late, lost;x',
    'a, b;C#',
    'C#',
    'none',
  ]);
});

test.each([
  [['[0, 1, 0]'], 'in one column'],
  [['0', '1'], 'holds only 0 and 1'],
  [['{"a": 1, "b": 0}'], 'whole structure'],
  [['["a;b"]'], 'cannot be a tag'],
  [['late, lost', 'a;b'], 'in two ways'],
])('%j is refused', (cells, message) => {
  const column = new LabelColumn('tags', { tags: true });
  expect(() => [cells.map((cell) => column.read(cell)), column.warnings()]).toThrow(message);
});

test.each([
  ['["a", "B"]', ['a', 'b']],
  ['<think>c?</think>\n```json\n{"tags": ["b"]}\n```', ['b']],
  ['a, b.', ['a', 'b']],
  ['[]', []],
  ['None.', []],
  ['', undefined],
  ['["a", "c"]', undefined],
  ['It is a, and not b', undefined],
  ['{"tags": ["a"], "rejected": ["b"]}', undefined],
])("an LLM's reply %j gives %j", (reply, tags) => {
  expect(tagsInReply(['a', 'b'], reply)).toEqual(tags);
});

test('a comma between numbers parts two tags, and is no decimal mark', () => {
  const reading = { tags: true, classes: ['0', '1', '2'] };
  expect(['1,0', '2,0;1', '1.0'].map((cell) => labelInCell(cell, reading))).toEqual(['0;1', '0;1;2', '1']);
});

test("the start page takes a column's tags as the job will read them", () => {
  const values = ["['late, lost', 'login']", 'billing|Login', 'none', '[0, 1, 0]'];
  const draft = { typed: '', names: [], column: 'topics', tags: true };
  expect(classesOf(draft, { table: { columns: [{ name: 'topics', values }] } })).toEqual([
    'late, lost',
    'login',
    'billing',
  ]);
});
