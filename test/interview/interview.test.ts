import { describe, expect, test } from 'vitest';
import { pairs, tickets } from '../../examples/tables.mjs';
import { randomStream, shuffle } from '../../src/base/math/random.ts';
import { ask, createInterview, InputError, learn, predict } from '../../src/index.ts';

const KINDS = [
  { kind: 'tokens', rows: tickets(500), input: { text: 'message' }, truth: (row) => row.topic },
  { kind: 'cut-off', rows: pairs(500), input: { score: 'similarity' }, truth: (row) => row.verdict },
];

function recorder() {
  const journal = [];
  return { journal, source: 'truth', onRecord: (record) => void journal.push(JSON.parse(JSON.stringify(record))) };
}

describe.each(KINDS)('an interview for a $kind rule', ({ rows, input, truth }) => {
  test('learns a good rule from a few answers', async () => {
    const { rule, labelsUsed, stopReason } = await ask(rows, { ...input, budget: 20 }, truth);
    expect([labelsUsed, stopReason]).toEqual([20, 'budget']);
    expect(rows.filter((row) => predict(rule, row) !== truth(row)).length).toBeLessThan(25);
  });

  test('resumes from its journal as if it had never stopped', async () => {
    const [whole, parts] = [recorder(), recorder()];
    const unbroken = await ask(rows, { ...input, budget: 14, ...whole }, truth);
    await ask(rows, { ...input, budget: 9, ...parts }, truth);
    const resumed = await ask(rows, { ...input, more: 5, ...parts }, truth);
    expect(resumed).toEqual(unbroken);
    expect(parts.journal).toEqual(whole.journal);
  });

  test('gives the same rule from its journal on a re-sorted table with one more column', async () => {
    const { journal, onRecord } = recorder();
    const { rule } = await ask(rows, { ...input, budget: 12, onRecord }, truth);
    const resorted = shuffle([...rows], randomStream(1)).map((row) => ({ note: 'new', ...row }));
    expect(learn(resorted, { ...input, journal })).toMatchObject({ rule, warnings: [] });
  });

  test("still learns from answers whose rows are gone from next month's table", async () => {
    const { journal, onRecord } = recorder();
    await ask(rows.slice(0, 250), { ...input, budget: 20, onRecord }, truth);
    const later = rows.slice(250);
    const { rule, labelsUsed, coverage, warnings } = learn(later, { ...input, journal });
    expect([labelsUsed, coverage.rows]).toEqual([20, 250]);
    expect(warnings.join()).toContain('20 rows that this table lacks');
    expect(later.filter((row) => predict(rule, row) !== truth(row)).length).toBeLessThan(20);
  });

  test('is as it was after three wrong answers and three undos, in memory and in the journal', async () => {
    const { journal, onRecord } = recorder();
    const interview = createInterview(rows, { ...input, onRecord });
    const answerWith = async (labelOf) => {
      const question = await interview.next();
      await interview.answer(question, labelOf(question.row));
    };
    for (let turn = 0; turn < 10; turn++) await answerWith(truth);
    const stateOf = async (one) => [await one.next(), one.progress(), one.result()];
    const before = await stateOf(interview);
    for (let turn = 0; turn < 3; turn++)
      await answerWith((row) => rows.map(truth).find((label) => label !== truth(row)));
    for (let turn = 0; turn < 3; turn++) expect(await interview.undo()).toBe(true);
    expect(await stateOf(interview)).toEqual(before);
    expect(await stateOf(createInterview(rows, { ...input, journal }))).toEqual(before);
  });

  test('counts skips against the budget, and never returns to them', async () => {
    const asked = [];
    const result = await ask(rows, { ...input, budget: 30 }, (row) =>
      asked.push(row.id) % 3 === 0 ? undefined : truth(row),
    );
    expect([new Set(asked).size, result.labelsUsed, result.labelsKnown]).toEqual([30, 30, 20]);
  });

  test('stops when three rows run out', async () => {
    expect(await ask(rows.slice(0, 3), { ...input, budget: 50 }, truth)).toMatchObject({
      labelsUsed: 3,
      stopReason: 'pool-exhausted',
    });
  });

  test('keeps a question open if its answer could not be saved, and takes a doubled answer once', async () => {
    let isFull = true;
    const onRecord = async () => {
      if (isFull) throw new Error('disk full');
    };
    const interview = createInterview(rows, { ...input, onRecord });
    const question = await interview.next();
    await expect(interview.answer(question, 'a')).rejects.toThrow('disk full');
    expect([interview.progress().asked, await interview.next()]).toEqual([0, question]);
    isFull = false;
    const outcomes = await Promise.allSettled([interview.answer(question, 'a'), interview.answer(question, 'a')]);
    expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
  });

  test('ends on a signal, keeping the answer that was under way', async () => {
    const controller = new AbortController();
    const result = await ask(rows, { ...input, signal: controller.signal }, (row) => {
      controller.abort();
      return truth(row);
    });
    expect(result).toMatchObject({ labelsUsed: 1, stopReason: 'stopped' });
  });

  test('learn needs a label, and warns of a constant rule', () => {
    const labelledAs = (label) => rows.map((row, index) => ({ ...row, given: index < 5 ? label : null }));
    expect(() => learn(labelledAs(''), { ...input, label: 'given' })).toThrow(/fewlabel ask/);
    const { rule, warnings } = learn(labelledAs('same'), { ...input, label: 'given' });
    expect(new Set(rows.map((row) => predict(rule, row)))).toEqual(new Set(['same']));
    expect(warnings.join()).toContain('separates nothing');
  });
});

test('a journal for other columns is refused', async () => {
  const { journal, onRecord } = recorder();
  await ask(tickets(50), { text: 'message', budget: 2, onRecord }, (row) => row.topic);
  expect(() => learn(tickets(50), { categories: 'message', journal })).toThrow(/`journal`/);
});

test('no text is asked twice, and a conflict is reported with its rows', async () => {
  const rows = Array.from({ length: 1000 }, (_, at) => ({ text: `word${at % 20} side${at % 2}`, given: '' }));
  rows[0].given = 'even';
  rows[20].given = 'odd';
  const asked = [];
  const { warnings } = await ask(rows, { text: 'text', label: 'given', budget: 100 }, ({ text }) => {
    asked.push(text);
    return text.endsWith('0') ? 'even' : 'odd';
  });
  expect([asked.length, new Set(asked).size]).toEqual([19, 19]);
  expect(warnings.join()).toContain('"word0 side0" is "even" in row 1, but "odd" in row 21');
});

test('a third class is refused for a cut-off, before it reaches the journal', async () => {
  const { journal, onRecord } = recorder();
  const labels = ['a', 'b', 'c'];
  await expect(ask(pairs(50), { score: 'similarity', onRecord }, () => labels.shift())).rejects.toThrow(InputError);
  expect(journal.filter(({ type }) => type === 'answer')).toHaveLength(2);
});

test('spellings of one class merge unless each is declared, and NA is no label unless it is', () => {
  const rows = ['Yes', 'yes ', 'yes', '1.0', '1', 'NA'].map((label, at) => ({ text: `w${at}`, label }));
  const classesOf = (classes) =>
    learn(rows, { text: 'text', label: 'label', classes })
      .rule.classes.map(({ name }) => name)
      .sort();
  expect(classesOf([])).toEqual(['1', 'yes']);
  expect(classesOf(['Yes', 'yes', 'NA'])).toEqual(['1', 'NA', 'Yes', 'yes']);
});

test('a rule that is cut keeps one of the tokens that stand in for each other', async () => {
  const rows = tickets(3000);
  const { rule } = await ask(rows, { text: 'message', budget: 30, maxTokens: 24 }, (row) => row.topic);
  expect(rows.filter((row) => predict(rule, row) !== row.topic)).toEqual([]);
});

test('coverage and contradictions agree with predicting each row', () => {
  const rows = tickets(400).map((row, at) => ({
    ...row,
    message: at % 50 === 49 ? '' : row.message,
    topic: at < 60 ? row.topic : '',
  }));
  const { rule, coverage, contradictions } = learn(rows, { text: 'message', label: 'topic', maxTokens: 4 });
  expect(coverage.uncovered).toBe(rows.filter((row) => predict(rule, row, { abstain: true }) === undefined).length);
  rule.classes.forEach(({ name, tokens }, index) => {
    const holding = ({ text }) =>
      rows.filter(({ message }) => new RegExp(`\\b${text.replace(' ', '\\W+')}\\b`, 'i').test(message)).length;
    const predicted = rows.filter((row) => predict(rule, row) === name).length;
    expect(coverage.classes[index]).toEqual({ name, rows: predicted, tokenRows: tokens.map(holding) });
  });
  const wrong = rows.flatMap((row, index) => (row.topic && predict(rule, row) !== row.topic ? [index] : []));
  expect(wrong.length).toBeGreaterThan(0);
  expect(contradictions.map(({ index }) => index).sort((a, b) => a - b)).toEqual(wrong);
});

test('a misspelt or mistyped option, and a positive class that cannot turn up, are errors', async () => {
  const askWith = (options) => ask(pairs(300), { score: 'similarity', budget: 100, ...options }, (row) => row.verdict);
  await expect(askWith({ acuracy: 0.9 })).rejects.toThrow(/no option "acuracy"/);
  await expect(askWith({ classes: 'match,different' })).rejects.toThrow(InputError);
  await expect(askWith({ precision: 0.9, positive: 'mtch' })).rejects.toThrow(/"mtch", but the classes are/);
});
