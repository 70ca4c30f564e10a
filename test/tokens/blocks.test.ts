import { expect, test } from 'vitest';
import { inBlocks } from '../../src/learn/tokens/questions/blocks.ts';

/** Its rows depend on every answer, as a learner's do. */
function choose({ answers }, count) {
  const asked = new Set(answers.map(({ row }) => row));
  const first = 1000 * answers.filter(({ label }) => label === 'a').length;
  const rows = Array.from({ length: count + asked.size }, (_, at) => first + at).filter((row) => !asked.has(row));
  return rows.slice(0, count).map((row) => ({ row, reason: 'boundary' }));
}

test('a long run fits seldom, and a run that is resumed at any point asks the same row', () => {
  let fits = 0;
  const [answers, same] = [[], (row) => row];
  const next = inBlocks((...given) => ++fits && choose(...given), same);
  while (answers.length < 600) {
    const evidence = { answers: [...answers], classes: [] };
    const [request] = next(evidence, 1);
    expect(inBlocks(choose, same)(evidence, 1)).toEqual([request]);
    answers.push({ ...request, label: answers.length % 3 ? 'a' : 'b' });
  }
  expect([new Set(answers.map(({ row }) => row)).size, fits < 300]).toEqual([600, true]);
  const corrected = { answers: answers.slice(0, 599).with(0, { ...answers[0], label: 'a' }), classes: [] };
  expect(next(corrected, 1)).toEqual(inBlocks(choose, same)(corrected, 1));
});
