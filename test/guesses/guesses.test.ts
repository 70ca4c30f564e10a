import { describe, expect, test } from 'vitest';
import { memoryJournal } from '../../bench/validity/tables.ts';
import { guessedTickets, pairs } from '../../examples/tables.mjs';
import { randomIndex, randomStream } from '../../src/base/math/random.ts';
import { ask, audit, createLabelling, label, learn, predict } from '../../src/index.ts';
import { answerUntil } from '../support/jobs.ts';

const ROWS = guessedTickets(600);
const TOPICS = ['billing', 'delivery', 'login'];
const topicOf = ({ topic }) => topic;
const GUESSES = { guess: 'guess', guessConfidence: 'confidence' };
const accuracyOf = (predictions, rows = ROWS) =>
  rows.filter(({ topic }, at) => predictions[at] === topic).length / rows.length;
const accuracyOfRule = (rule) => accuracyOf(ROWS.map(({ message }) => predict(rule, { message })));
const withGuess = (guessOf) => ROWS.map((row, at) => ({ ...row, guess: guessOf(row, at) }));

describe('label', () => {
  test('mends a column with no input, and reads the doubtful guesses first', async () => {
    const { certificate, predictions, labelledBy, probabilities, suggestions } = await label(
      ROWS,
      { ...GUESSES, accuracy: 0.92 },
      topicOf,
    );
    expect([certificate.verdict, accuracyOf(predictions) >= 0.92]).toEqual(['met', true]);
    const askedAmong = (holds) => {
      const rows = [...ROWS.keys()].filter((at) => holds(Number(ROWS[at].confidence)));
      return rows.filter((at) => labelledBy[at] === 'source').length / rows.length;
    };
    expect(askedAmong((confidence) => confidence < 0.7)).toBeGreaterThan(
      2 * askedAmong((confidence) => confidence > 0.9),
    );
    const unasked = [...ROWS.keys()].filter((at) => labelledBy[at] === 'fewlabel');
    const believed = unasked.reduce((total, at) => total + probabilities[at] / unasked.length, 0);
    expect(
      Math.abs(believed - unasked.filter((at) => predictions[at] === ROWS[at].topic).length / unasked.length),
    ).toBeLessThan(0.05);
    expect(unasked.map((at) => suggestions[at])).toEqual(unasked.map((at) => ROWS[at].guess));
  });

  test('a confidence on another scale gives the same questions', async () => {
    const askedWith = async (rows) => {
      const interview = createLabelling(rows, { ...GUESSES, accuracy: 0.95 });
      for (let row = 0; row < 40; row++) await interview.label(row, rows[row].topic);
      return (await interview.nextBatch(3)).map(({ index }) => ROWS[index].confidence);
    };
    expect(await askedWith(ROWS.map((row) => ({ ...row, confidence: Math.exp(9 * row.confidence) })))).toEqual(
      await askedWith(ROWS),
    );
  });

  test('learns that a guesser always names the next class', async () => {
    const rows = withGuess(({ topic }) => TOPICS[(TOPICS.indexOf(topic) + 1) % 3]);
    const { predictions, labelsUsed } = await label(rows, { guess: 'guess', accuracy: 0.9 }, topicOf);
    expect(accuracyOf(predictions)).toBe(1);
    expect(labelsUsed).toBeLessThan(ROWS.length / 4);
  });

  test('takes more classes than a learner could, if it reads only guesses', async () => {
    const rows = Array.from({ length: 1400 }, (_, id) => ({ id, guess: `c${id % 700}` }));
    const { certificate, predictions } = await label(
      rows,
      { guess: 'guess', accuracy: 0.9 },
      ({ id }) => `c${id % 700}`,
    );
    expect([certificate.verdict, predictions]).toEqual(['met', rows.map(({ guess }) => guess)]);
  });

  test('stopped at any answer and given the rows in another order, it writes the same table', async () => {
    const options = { ...GUESSES, accuracy: 0.93 };
    const whole = await label(ROWS, { ...options, ...memoryJournal() }, topicOf);
    const kept = memoryJournal();
    for (let asked = 25; asked < whole.labelsUsed; asked += 37)
      await answerUntil(
        createLabelling(asked % 2 ? ROWS : ROWS.toReversed(), { ...options, ...kept }),
        topicOf,
        (progress) => progress.asked >= asked,
      );
    const resumed = await label(ROWS, { ...options, ...kept }, topicOf);
    expect([resumed.certificate, resumed.predictions]).toEqual([whole.certificate, whole.predictions]);
  });
});

describe('learning', () => {
  test('guesses alone teach a rule that is better than they are, and that needs none to run', () => {
    const { rule, guesses } = learn(ROWS, { text: 'message', guess: 'guess' });
    expect(accuracyOf(ROWS.map(({ guess }) => guess))).toBeLessThan(0.88);
    expect(accuracyOfRule(rule)).toBeGreaterThan(0.97);
    expect(guesses).toEqual({ rows: 600, checked: 0, agreed: 0, areUsed: true });
  });

  const random = randomStream('useless');
  test.each([
    ['random', withGuess(() => TOPICS[randomIndex(random, 3)])],
    ['constant', withGuess(() => 'login')],
  ])('%s guesses are set aside, and change nothing', (_, rows) => {
    const given = rows.map((row, at) => ({ ...row, given: at < 60 ? row.topic : '' }));
    const [beside, alone] = [{ guess: 'guess' }, {}].map((guesses) =>
      learn(given, { text: 'message', label: 'given', ...guesses }),
    );
    expect(beside.guesses.areUsed).toBe(false);
    expect(beside.rule.classes).toEqual(alone.rule.classes);
  });

  test('a cut-off starts from guesses, and the answers then overrule them', async () => {
    const rows = pairs(800).map((row) => ({ ...row, guess: row.similarity > 0.6 ? 'match' : 'different' }));
    const options = { score: 'similarity', guess: 'guess' };
    expect(learn(rows, options).rule.cutoff).toBeCloseTo(0.6, 1);
    expect((await ask(rows, { ...options, budget: 25 }, ({ verdict }) => verdict)).rule.cutoff).toBeGreaterThan(0.7);
  });
});

describe('in a journal', () => {
  test("a model's answers teach a person's run, and count neither in its budget nor in its certificate", async () => {
    const kept = memoryJournal();
    await ask(ROWS, { text: 'message', budget: 60, ...kept, source: 'llm:small' }, ({ guess }) => guess);
    const asked = [];
    const options = { text: 'message', accuracy: 0.85, budget: 60, ...kept, source: 'person:Kim' };
    const { certificate, guesses, labelsUsed } = await ask(ROWS, options, (row) => asked.push(row) && row.topic);
    expect(certificate).toMatchObject({ verdict: 'met', source: 'person:Kim' });
    expect([guesses.rows, labelsUsed]).toEqual([60, asked.length]);
    expect(asked.length).toBeGreaterThanOrEqual(certificate.draws);
  });

  test('the answers of an audit with no input serve a later job that has one', async () => {
    const kept = memoryJournal();
    await audit({ guess: 'guess' }, ROWS, { budget: 50, ...kept }, topicOf);
    const { rule, labelsKnown } = learn(ROWS, { text: 'message', journal: kept.journal });
    expect([labelsKnown, accuracyOfRule(rule) > 0.95]).toEqual([50, true]);
    const { certificate } = await label(ROWS, { text: 'message', guess: 'guess', accuracy: 0.9, ...kept }, topicOf);
    expect(certificate.verdict).toBe('met');
  });

  test('dropping a row opens no new account, though there is no input to tell the tables apart', async () => {
    const [rows, kept] = [ROWS.map(({ guess, topic }) => ({ guess, topic })), memoryJournal()];
    const attemptOn = async (some) =>
      (await audit({ guess: 'guess' }, some, { budget: 10, ...kept }, topicOf)).certificate.attempt;
    expect([await attemptOn(rows), await attemptOn(rows.slice(1))]).toEqual([1, 2]);
  });
});

describe('audit', () => {
  test('of every row gives the true figures, with a blank as an error and the vote of several columns', async () => {
    const rows = ROWS.slice(0, 90).map((row, at) => ({
      ...row,
      a: at < 9 ? '' : row.guess,
      b: at < 9 ? '' : row.topic,
      c: at < 9 ? '' : row.guess,
    }));
    const { certificate, byClass } = await audit({ guess: ['b', 'a', 'c'] }, rows, { budget: 90 }, topicOf);
    const { lower, upper } = certificate.claims[0];
    const truth = accuracyOf(
      rows.map(({ a }) => a),
      rows,
    );
    expect([lower <= truth, truth <= upper, upper - lower < 0.001]).toEqual([true, true, true]);
    const ofLogin = (holds) => rows.filter(holds).length;
    const right = ofLogin(({ a, topic }) => a === 'login' && topic === 'login');
    expect(byClass.find(({ name }) => name === 'login')).toMatchObject({
      recall: { right, rows: ofLogin(({ topic }) => topic === 'login') },
      precision: { right, rows: ofLogin(({ a }) => a === 'login') },
    });
  });

  test('gives ranges that hold the share seen, and shares that add up although guesses are missing', async () => {
    const rows = ROWS.slice(0, 300).map((row, at) => ({ ...row, guess: at % 4 === 0 ? '' : row.guess }));
    for (let seed = 0; seed < 8; seed++) {
      const options = { budget: 120, confidence: 0.6, seed };
      const { byClass, shares } = await audit({ guess: 'guess' }, rows, options, topicOf);
      const findings = byClass.flatMap(({ recall, precision }) => [recall, precision]);
      expect(findings.filter(({ right, rows, lower, upper }) => right / rows < lower || right / rows > upper)).toEqual(
        [],
      );
      expect(shares.reduce((sum, { estimate }) => sum + estimate, 0)).toBeCloseTo(1, 1);
    }
  });
});

describe('reading', () => {
  const warningsOf = (rows, options = {}) =>
    learn(rows, { text: 'message', classes: TOPICS, ...GUESSES, ...options }).warnings.join('\n');
  const few = ROWS.slice(0, 100);
  const changed = (column, cells) => few.map((row, at) => (at < cells.length ? { ...row, [column]: cells[at] } : row));

  test.each([
    [
      'guess',
      ['Billing.', 'Billing.', 'LOGIN'],
      'Read 3 guesses as other spellings of the classes: "Billing." as "billing" (2)',
    ],
    ['guess', ['', 'NA'], 'The column "guess" has no guess for 2 rows.'],
    [
      'guess',
      ['Sorry, I cannot', 'refund', 'refund'],
      'Took 3 guesses for blank, since they name no class: "refund" (2)',
    ],
    ['confidence', ['', 'n/a', null], 'The column "confidence" has no confidence for 3 rows.'],
    ['confidence', ['high', '80%', 'low'], 'The column "confidence" holds no number in 2 rows, such as "high"'],
  ])('%s cells %j are counted aloud', (column, cells, warning) => {
    expect(warningsOf(changed(column, cells))).toContain(warning);
  });

  test('guesses of a class that no answer shows are counted aloud', () => {
    const rows = few.map((row, at) => ({
      ...row,
      guess: row.guess === 'login' ? 'account' : row.guess,
      given: at < 30 ? row.topic : '',
    }));
    expect(warningsOf(rows, { classes: undefined, label: 'given' })).toMatch(
      /No answer shows the class of \d+ guesses: "account"/,
    );
  });

  test.each([
    [few.map((row) => ({ ...row, guess: '' })), {}, 'The column "guess" holds no guess'],
    [few.map((row) => ({ ...row, confidence: 'high' })), {}, 'holds no number, but text, such as "high"'],
    [few, { guess: undefined }, '`guessConfidence` goes with the guesses'],
    [few, { categories: 'guess' }, 'The column "guess" holds guesses, so it can have no other role'],
    [few, { guess: 'gues' }, '"gues"'],
    [few, { method: 'cover', guessConfidence: undefined }, 'has no use for `guess`'],
  ])('bad input %# is refused', (rows, options, message) => {
    expect(() => warningsOf(rows, options)).toThrow(message);
  });
});
