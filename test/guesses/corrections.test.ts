import { describe, expect, test } from 'vitest';
import { guessedTickets, pairs } from '../../examples/tables.mjs';
import { ask, describeResult, learn, predict } from '../../src/index.ts';

const THREE = guessedTickets(900);
const other = (topic) => (topic === 'billing' ? 'login' : 'billing');
const TWO = THREE.filter(({ topic }) => topic !== 'delivery').map((row) => ({
  ...row,
  guess: row.guess === row.topic ? row.topic : other(row.topic),
}));
const OPTIONS = { text: 'message', guess: 'guess', label: 'fix' };

/** Labels the first rows whose guess is wrong, and the first whose guess is right. */
function fixed(rows, wrong, right = 0) {
  const left = { false: wrong, true: right };
  return rows.map((row) => ({ ...row, fix: left[row.guess === row.topic]-- > 0 ? row.topic : '' }));
}
const accuracyOf = ({ rule }, rows) => rows.filter((row) => predict(rule, row) === row.topic).length / rows.length;
const saying = (words) => expect.arrayContaining([expect.stringContaining(words)]);

describe('labels that only correct the guesses', () => {
  test.each([
    ['a few', TWO, 5, 0],
    ['forty', TWO, 40, 0],
    ['all that there are', TWO, Infinity, 0],
    ['with some that confirm', TWO, 30, 12],
    ['of three classes', THREE, 40, 0],
  ])('leave the other guesses trusted: %s', (_, rows, wrong, right) => {
    const result = learn(fixed(rows, wrong, right), OPTIONS);
    expect(accuracyOf(result, rows)).toBeGreaterThan(0.93);
    expect(result.warnings).toEqual(saying('taken for corrections'));
    expect(result.warnings).toEqual(saying('let fewlabel ask'));
    expect(result.guesses).toMatchObject({ agreed: right, areUsed: true });
  });

  test('move a cut-off towards the truth', () => {
    const rows = pairs(1000).map(({ similarity, verdict }) => ({
      similarity,
      topic: verdict,
      guess: similarity > 0.6 ? 'match' : 'different',
    }));
    const [none, some] = [0, 40].map((count) =>
      accuracyOf(learn(fixed(rows, count), { score: 'similarity', guess: 'guess', label: 'fix' }), rows),
    );
    expect(some).toBeGreaterThan(none + 0.03);
  });
});

describe('inverted guesses are found out', () => {
  const rows = TWO.map((row) => ({ ...row, guess: other(row.guess) }));

  test('by random labels, with a word on the other reading', () => {
    const result = learn(
      rows.map((row, at) => ({ ...row, fix: at < 40 ? row.topic : '' })),
      OPTIONS,
    );
    expect(accuracyOf(result, rows)).toBeGreaterThan(0.93);
    expect(result.warnings).toEqual(saying('write them into the column of guesses'));
  });

  test('by twenty answers, even after labels that pass for corrections', async () => {
    const oneSided = rows.map((row, at) => ({ ...row, fix: at < 80 && row.guess === 'login' ? row.topic : '' }));
    expect(learn(oneSided, OPTIONS).warnings).toEqual(saying('taken for corrections'));
    const result = await ask(oneSided, { ...OPTIONS, budget: 20 }, ({ topic }) => topic);
    expect(accuracyOf(result, oneSided)).toBeGreaterThan(0.9);
  });
});

test('guesses are not said to teach a cut-off that has labels enough', () => {
  const rows = pairs(500).map((row) => ({ ...row, guess: row.verdict }));
  const result = learn(rows, { score: 'similarity', guess: 'guess', label: 'checked' });
  expect(result.guesses).toEqual({ rows: 500, checked: 40, agreed: 40, areUsed: false });
  expect(describeResult(result)).toContain('they did not teach');
});
