import { expect, test } from 'vitest';
import { RULE } from '../../bench/validity/tables.ts';
import { createAudit } from '../../src/index.ts';
import { answerUntil, jobspace, scoredRows } from '../support/jobs.ts';

const at = (day, rows = scoredRows(400)) => rows.map((row) => ({ ...row, updated: day }));

test.each([
  ['id', ['truth'], 1],
  ['id', undefined, 2],
  [undefined, ['truth'], 2],
])(
  'with the key %s and %j on show, an audit that meets a changed column ends as attempt %i',
  async (id, show, attempt) => {
    const journal = [];
    const options = { accuracy: 0.9, show, source: 'me', onRecord: (record) => void journal.push(record) };
    const truth = (row) => row.truth;
    await answerUntil(createAudit(RULE, at('Monday'), { ...options, id }), truth, ({ asked }) => asked === 20);
    // The journal remembers the key.
    const later = createAudit(RULE, at('Tuesday').reverse(), { ...options, journal: [...journal] });
    expect(later.progress().asked).toBe(attempt === 1 ? 20 : 0);
    await answerUntil(later, truth);
    expect(later.result().certificate).toMatchObject({ verdict: 'met', attempt });
  },
);

test('an answer is not carried over to a row whose input has changed under its key', async () => {
  const { job, write, answers } = jobspace({ 'in.csv': at('Monday') });
  const options = { file: 'in.csv', score: 'score', answersFrom: 'truth', id: 'id', budget: 6 };
  await job('ask', options);
  const [edited] = answers()[0].cells;
  write(
    'in.csv',
    at('Tuesday').map((row) => (String(row.score) === edited ? { ...row, score: 0.123456 } : row)),
  );
  expect((await job('ask', options)).notes).toContain('answers for 1 row that this table lacks');
});

test('guesses that change under their keys lose their certificate, and keep the answers', async () => {
  const guessed = (isRight) => scoredRows(300).map((row) => ({ ...row, guess: isRight ? row.truth : 'yes' }));
  const { job, write, answers } = jobspace({ 'in.csv': guessed(true) });
  const options = { file: 'in.csv', guess: 'guess', answersFrom: 'truth', id: 'id', accuracy: 0.9 };
  expect((await job('audit', options)).certificate.verdict).toBe('met');
  write('in.csv', guessed(false));
  expect((await job('audit', options)).certificate).toMatchObject({ verdict: 'missed', attempt: 2 });
  expect(new Set(answers('guesses.labels.jsonl').map(({ row }) => row)).size).toBe(
    answers('guesses.labels.jsonl').length,
  );
});

test.each([
  ['7', /in.csv, line 11: The key "7" in the column "id" is also that of row 8/],
  [' ', /in.csv, line 11: The key in the column "id" is blank/],
])('the key %j is refused with its row', async (id, message) => {
  const rows = scoredRows(20);
  const { job } = jobspace({ 'in.csv': rows.with(9, { ...rows[9], id }) });
  await expect(job('ask', { file: 'in.csv', score: 'score', answersFrom: 'truth', id: 'id' })).rejects.toThrow(message);
});
