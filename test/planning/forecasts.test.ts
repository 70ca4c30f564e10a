// What a run says of its cost and its prospects is set beside what then happens.

import { describe, expect, test } from 'vitest';
import { RULE } from '../../bench/validity/tables.ts';
import { tickets } from '../../examples/tables.mjs';
import { randomStream } from '../../src/base/math/random.ts';
import { shownRange } from '../../src/certify/planning/range.ts';
import { ask, createAudit, createInterview, createLabelling, predict } from '../../src/index.ts';
import { answerUntil, jobspace, scoredRows } from '../support/jobs.ts';
import { served } from '../support/served.ts';
import { atTerminal, hasScript } from '../support/terminal.ts';

const truthOf = (row) => row.truth;
const opposite = (label) => (label === 'yes' ? 'no' : 'yes');
const seeds = (count) => [...Array(count).keys()];
const meanOf = (values) => values.reduce((total, value) => total + Number(value), 0) / values.length;
const FILE = { file: 'in.csv', score: 'score', answersFrom: 'truth' };

/** Runs to the end, and gives the progress before each answer, with the range in answers in all. */
async function watch(interview, answerer = truthOf) {
  const seen = [];
  await answerUntil(interview, answerer, ({ asked, target }) => {
    seen.push({ ...target, range: target.likelyMoreRange?.map((more) => asked + more) });
    return false;
  });
  const { stopReason } = interview.result();
  const cost = stopReason === 'target-met' ? seen.length : Infinity;
  return { seen, cost, held: seen.flatMap(({ range }) => (range ? range[0] <= cost && cost <= range[1] : [])) };
}

describe('a forecast', () => {
  test("holds an audit's true cost four times in five", async () => {
    const shares = [];
    for (const flipped of [0.02, 0.04, 0.06]) {
      const rows = scoredRows(2000, { flipped });
      for (const seed of seeds(12)) {
        const { held } = await watch(createAudit(RULE, rows, { accuracy: 0.9, budget: 2000, seed }));
        if (held.length > 0) shares.push(meanOf(held));
      }
    }
    expect(shares.length).toBeGreaterThan(25);
    expect(meanOf(shares)).toBeGreaterThanOrEqual(0.8);
  });

  test('holds the cost of mending guesses, and its sentence and fields are one range', async () => {
    const random = randomStream('guesses');
    const rows = scoredRows(800).map((row) => {
      const sure = 0.6 + 0.4 * random();
      return { ...row, sure: sure.toFixed(2), guess: random() < sure ? row.truth : opposite(row.truth) };
    });
    const shares = [];
    for (const seed of seeds(3)) {
      const options = { guess: 'guess', guessConfidence: 'sure', accuracy: 0.9, seed };
      const { seen, held } = await watch(createLabelling(rows, options));
      shares.push(meanOf(held));
      for (const { range, likelyMore, likelyMoreRange, outlook } of seen.filter(({ range }) => range)) {
        expect(outlook).toContain(`${[...new Set(range)].join(' to ')} answers in all`);
        expect([likelyMoreRange[0] <= likelyMore, likelyMore <= likelyMoreRange[1]]).toEqual([true, true]);
      }
    }
    expect(meanOf(shares)).toBeGreaterThanOrEqual(0.8);
  });

  test("is the same in a stopped table's result, notes and progress", async () => {
    const rows = scoredRows(900, { flipped: 0.08 });
    const options = { ...FILE, accuracy: 0.95, budget: 32, out: 'out.csv' };
    const { notes, likelyMoreRange } = await jobspace({ 'in.csv': rows }).job('label', options);
    expect(notes).toContain(`${likelyMoreRange.map((more) => 32 + more).join(' to ')} answers in all`);
  });

  test('is left out where it is endless, too wide to help, or overtaken', () => {
    expect(shownRange({ least: 123, likely: 200, most: 451 }, 40, 1000)).toEqual({
      least: 120,
      likely: 200,
      most: 460,
    });
    expect(shownRange({ least: 123, likely: 200, most: 451 }, 40, 300)?.most).toBe(300);
    expect(shownRange({ least: 123, likely: 200, most: Infinity }, 40, 300)).toBeUndefined();
    expect(shownRange({ least: 50, likely: 200, most: 900 }, 40, 1000)).toBeUndefined();
    expect(shownRange({ least: 50, likely: 60, most: 70 }, 70, 1000)).toBeUndefined();
  });

  test.each([
    ['an audit', (rows) => createAudit(RULE, rows, { accuracy: 0.9 })],
    ['a rule', (rows) => createInterview(rows, { score: 'score', accuracy: 0.9 })],
    ['a table', (rows) => createLabelling(rows, { score: 'score', accuracy: 0.97 })],
  ])('for %s does not tell whether the last answer agreed with the prediction', async (_, create) => {
    const rows = scoredRows(1500, { flipped: 0.02 });
    const progressOn = async (answerOf) => {
      const interview = create(rows);
      await answerUntil(interview, truthOf, ({ target }) => target.drawn === 22);
      const question = await interview.next();
      await interview.answer(question, answerOf(question.row.truth));
      return interview.progress().target;
    };
    const agreeing = await progressOn((label) => label);
    expect(agreeing.drawn).toBe(23);
    expect(await progressOn(opposite)).toEqual(agreeing);
  });
});

test('an audit is called unlikely to certify when its rule is short of the target, and not for bad luck', async () => {
  const callsOn = async (flipped) => {
    const [rows, calls] = [scoredRows(2000, { flipped }), []];
    for (const seed of seeds(10)) {
      const { seen } = await watch(createAudit(RULE, rows, { accuracy: 0.9, budget: 400, seed }));
      calls.push(seen.some(({ outlook }) => outlook?.includes('unlikely to certify')));
    }
    return meanOf(calls);
  };
  expect(await callsOn(0.06)).toBe(0);
  expect(await callsOn(0.18)).toBeGreaterThanOrEqual(0.5);
});

describe('a failed audit', () => {
  const SETBACK = /Audit 1 found too many mistakes, and was given up after \d+ answers\. Learning goes on/;

  test('is announced on the page and at the terminal, with what comes next', async () => {
    const rows = scoredRows(1500);
    const { folder } = jobspace({ 'in.csv': rows });
    const options = { file: 'in.csv', score: 'score', accuracy: 0.9, classes: ['no', 'yes'], journal: 'own.jsonl' };
    const server = await served('ask', options);
    const { warnings, isAuditing } = await server.answerUntil(
      (index, { isAuditing }) => (isAuditing ? opposite(rows[index].truth) : rows[index].truth),
      ({ target }) => target.setback !== undefined,
    );
    expect([warnings.join(), isAuditing]).toEqual([expect.stringMatching(SETBACK), false]);
    await server.close();
    if (!hasScript) return;
    const terminal = atTerminal(folder, 'ask in.csv --score score --accuracy 0.9 --classes no,yes --journal own.jsonl');
    await terminal.press('', 'Audit 1 found too many mistakes');
    await terminal.press('q', 'No rule was certified');
  });

  test("is announced once in a program's notes", async () => {
    const space = jobspace({ 'in.csv': scoredRows(3000, { flipped: 0.25 }) });
    const { notes } = await space.job('ask', { ...FILE, accuracy: 0.95, abstain: true });
    expect(notes.match(new RegExp(SETBACK, 'g'))).toHaveLength(1);
    expect(notes).toContain('Audit 2 found too many mistakes');
  });
});

describe('with no budget', () => {
  test.each([false, true])('a target that is out of reach ends the run, where abstain is %s', async (abstain) => {
    const options = { score: 'score', accuracy: 0.95, abstain };
    const { stopReason, labelsUsed } = await ask(scoredRows(5000, { flipped: 0.2 }), options, truthOf);
    expect([stopReason, labelsUsed < 400]).toEqual(['out-of-reach', true]);
  });

  test('a run on text that says nothing of its class ends before the table is read', async () => {
    const random = randomStream('coin');
    const rows = tickets(900).map((row) => ({ ...row, truth: random() < 0.5 ? 'yes' : 'no' }));
    const { stopReason, labelsUsed } = await ask(rows, { text: 'message', accuracy: 0.95, concurrency: 10 }, truthOf);
    expect([stopReason, labelsUsed < 450]).toEqual(['out-of-reach', true]);
  });

  test('confidences that crowd near 1, and are sure only there, get a band that keeps sure rows', async () => {
    const random = randomStream('confidences');
    const rows = seeds(4000).map((id) => {
      const rank = random();
      const chance = rank > 0.35 ? 0.98 : 0.35 + 1.2 * rank;
      return { id, score: 1 - 0.7 * 10 ** (-8 * rank), truth: random() < chance ? 'yes' : 'no' };
    });
    const shares = [];
    // One run keeps anything from a tenth to over half of the rows, so a mean needs many.
    for (const seed of seeds(15)) {
      const options = { score: 'score', accuracy: 0.9, abstain: true, seed, concurrency: 5 };
      const { rule, stopReason, labelsUsed } = await ask(rows, options, truthOf);
      const kept = rows.filter((row) => predict(rule, row) !== undefined);
      expect([stopReason, labelsUsed <= 600]).toEqual(['target-met', true]);
      shares.push(kept.length / rows.length);
      expect(meanOf(kept.map((row) => predict(rule, row) === row.truth))).toBeGreaterThanOrEqual(0.9);
    }
    expect(meanOf(shares)).toBeGreaterThan(0.25);
  });
});

test('a search for more recall gives no figure for recall, and no word on whether it will rise', async () => {
  const rows = scoredRows(2000, { flipped: 0.02, cutoff: 0.7 });
  const goal = { precision: 0.9, positive: 'yes' };
  const { seen } = await watch(createInterview(rows, { score: 'score', ...goal }));
  expect(seen.at(-1).ifStopped).toContain('Stopping now certifies');
  expect(JSON.stringify(seen)).not.toMatch(/recall|unlikely/);
  const { stdout, stderr } = jobspace({ 'in.csv': rows }).succeed(
    'ask in.csv --score score --answers-from truth --precision 0.9 --positive yes',
  );
  expect(stdout).toContain('Certified');
  expect(stdout + stderr).not.toMatch(/recall|unlikely|estimates/i);
});
