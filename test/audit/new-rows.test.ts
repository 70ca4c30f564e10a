import { describe, expect, test } from 'vitest';
import { memoryJournal } from '../../bench/validity/tables.ts';
import { tickets } from '../../examples/tables.mjs';
import { unpackWeights } from '../../src/certify/audit/frozen-rows.ts';
import { plainBuilder } from '../../src/data/dataset/dataset.ts';
import { AnswerLog } from '../../src/data/journal/answer-log.ts';
import { ask, createInterview, predict } from '../../src/index.ts';
import { withRowsSetAside } from '../../src/interview/set-aside.ts';
import { jobspace, scoredRows } from '../support/jobs.ts';

const ROWS = tickets(900).map(({ id, message, topic }) => ({ id, message, topic }));
const OPTIONS = { text: 'message', accuracy: 0.85, population: true };
const topicOf = ({ topic }) => topic;

function partsOf(rows, input) {
  const columns = Object.keys(rows[0]);
  const builder = plainBuilder(input, { columns, shown: columns });
  for (const row of rows) builder.add(columns.map((column) => String(row[column])));
  const dataset = builder.build();
  return withRowsSetAside(dataset, new AnswerLog(dataset));
}

describe('a certificate for new rows', () => {
  const { setAside } = partsOf(ROWS, { text: ['message'], categories: [] });

  test('its rule is the one that the table would give without the rows that are set aside', async () => {
    const asked = [];
    const { rule, certificate } = await ask(
      ROWS,
      OPTIONS,
      (row, { index, reason }) => asked.push({ index, reason }) && row.topic,
    );
    expect(certificate).toMatchObject({ verdict: 'met', scope: 'population', isSetAside: true, rows: 900 });
    for (const { index, reason } of asked) expect(setAside[index], reason).toBe(reason === 'audit' ? 1 : 0);

    const taught = asked.filter(({ reason }) => reason !== 'audit').map(({ index }) => ROWS[index].id);
    const others = [];
    const alone = await ask(
      ROWS.filter((_, row) => !setAside[row]),
      { text: 'message', accuracy: 0.85 },
      (row, { reason }) => {
        if (reason !== 'audit') others.push(row.id);
        return row.topic;
      },
    );
    expect(others).toEqual(taught);
    expect(alone.rule.classes).toEqual(rule.classes);
    const later = tickets(3000).slice(900);
    expect(later.filter((row) => predict(rule, row) === row.topic).length).toBeGreaterThan(0.85 * later.length);
  });

  test('each attempt draws from rows of its own', async () => {
    const [kept, rows] = [memoryJournal(), scoredRows(3000, { flipped: 0.03 })];
    const options = { score: 'score', population: true, ...kept };
    await ask(rows, { ...options, accuracy: 0.8 }, ({ truth }) => truth);
    await ask(rows, { ...options, accuracy: 0.85 }, ({ truth }) => truth);
    const { identities } = partsOf(rows, { score: 'score' });
    const frames = kept.journal
      .filter(({ type }) => type === 'attempt')
      .map(({ weights }) => unpackWeights(identities, weights));
    expect(frames.length).toBe(2);
    expect(frames.map((frame) => frame.some(Boolean))).toEqual([true, true]);
    expect(frames[0].some((weight, row) => weight > 0 && frames[1][row] > 0)).toBe(false);
  });

  test('a person cannot label a row that is set aside', async () => {
    await expect(createInterview(ROWS, OPTIONS).label(setAside.indexOf(1), 'login')).rejects.toThrow('set aside');
  });

  test.each([
    ['no target', ROWS, { ...OPTIONS, accuracy: undefined }, 'certifies a target'],
    ['a table that is too small', ROWS.slice(0, 40), OPTIONS, 'Use a larger table'],
  ])('%s is refused before the first question', async (_, rows, options, message) => {
    await expect(ask(rows, options, () => expect.unreachable())).rejects.toThrow(message);
  });

  test('a journal whose questions were chosen from the whole table is refused', async () => {
    const kept = memoryJournal();
    await ask(ROWS, { text: 'message', budget: 20, ...kept }, topicOf);
    await expect(ask(ROWS, { ...OPTIONS, ...kept }, topicOf)).rejects.toThrow('Start another journal');
  });

  test('it goes on after a stop, on a sorted table, and works for a model with vectors and guesses', async () => {
    const rows = ROWS.map((row) => ({
      ...row,
      guess: row.topic,
      vector: JSON.stringify([row.message.length, row.id % 3, 1]),
    }));
    const { job, write } = jobspace({ 'in.csv': rows });
    const options = {
      file: 'in.csv',
      ...OPTIONS,
      answersFrom: 'topic',
      guess: 'guess',
      vectors: 'vector',
      form: 'model',
    };
    const first = await job('ask', options);
    write('in.csv', rows.toReversed());
    expect(first.certificate).toMatchObject({ verdict: 'met', isSetAside: true });
    expect(await job('ask', options)).toMatchObject({ isReissued: true, certificate: first.certificate });
  });
});
