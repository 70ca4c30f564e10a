import { describe, expect, test } from 'vitest';
import { memoryJournal, RULE, trueValue, truthOf } from '../../bench/validity/tables.ts';
import { guessedTickets, tickets } from '../../examples/tables.mjs';
import { randomStream } from '../../src/base/math/random.ts';
import { PLANNING } from '../../src/certify/planning/settings.ts';
import { ask, audit, compare, count, createInterview, createLabelling, label } from '../../src/index.ts';
import { answerUntil, scoredRows } from '../support/jobs.ts';

const topicOf = ({ topic }) => topic;
const shareOf = (rows, name) => rows.filter(({ topic }) => topic === name).length / rows.length;
const widest = ({ shares }) => Math.max(...shares.map(({ lower, upper }) => upper - lower));

describe('count', () => {
  const rows = guessedTickets(1500);

  test('with every row answered, each range is the true share', async () => {
    const few = rows.slice(0, 80);
    const { shares, stopReason } = await count(few, { guess: 'guess', budget: 100 }, topicOf);
    expect(stopReason).toBe('pool-exhausted');
    expect(shares).toHaveLength(3);
    for (const { class: name, ...range } of shares)
      expect(Object.values(range)).toEqual(Array(3).fill(shareOf(few, name)));
  });

  test('a model narrows the ranges, and they hold', async () => {
    const [plain, helped] = [
      await count(rows, { budget: 200 }, topicOf),
      await count(rows, { text: 'message', budget: 200 }, topicOf),
    ];
    expect(widest(helped)).toBeLessThan(widest(plain) / 2);
    for (const { class: name, lower, upper } of [...plain.shares, ...helped.shares])
      expect([lower <= shareOf(rows, name), shareOf(rows, name) <= upper]).toEqual([true, true]);
  });

  test('it stops once the ranges are narrow enough, and goes on from there for narrower ones', async () => {
    const kept = memoryJournal();
    const first = await count(rows, { within: 0.1, ...kept }, topicOf);
    expect([first.stopReason, widest(first) <= 0.2, widest(first) > 0.18]).toEqual(['narrow-enough', true, true]);
    const second = await count(rows, { within: 0.07, ...kept }, topicOf);
    expect(second).toEqual(await count(rows, { within: 0.07, ...memoryJournal() }, topicOf));
    expect(kept.journal.filter(({ type }) => type === 'answer')).toHaveLength(second.labelsUsed);
  });

  test('answers from before a class was offered only teach, and are counted aloud', async () => {
    const kept = memoryJournal();
    await count(rows, { classes: ['billing', 'login'], budget: 20, ...kept }, ({ topic }) =>
      topic.replace('delivery', 'login'),
    );
    const { warnings, shares } = await count(
      rows,
      { classes: ['billing', 'login', 'delivery'], budget: 20, ...kept },
      topicOf,
    );
    expect(warnings.join()).toContain('20 answers given before a class was added');
    expect(kept.journal.filter(({ type }) => type === 'answer')).toHaveLength(40);
    expect(shares.find(({ class: name }) => name === 'delivery').upper).toBeGreaterThan(shareOf(rows, 'delivery'));
  });

  test("an audit's shares join the spellings of a class that the rule lacks", async () => {
    const { shares } = await audit(
      RULE,
      scoredRows(60),
      { budget: 60 },
      ({ id }) => ['other', 'other', 'Other'][id % 3],
    );
    expect(shares[0]).toEqual({ class: 'other', estimate: 1, lower: 1, upper: 1 });
  });

  test('a declared class that no row shows gets a range too, and a skip widens them all', async () => {
    const options = { classes: ['billing', 'delivery', 'login', 'legal'], budget: 100 };
    const plain = await count(rows, options, topicOf);
    expect(plain.shares.at(-1)).toMatchObject({ class: 'legal', estimate: 0, lower: 0 });
    const skipping = await count(rows, options, ({ id, topic }) => (id % 5 === 0 ? undefined : topic));
    expect(widest(skipping)).toBeGreaterThan(widest(plain) + 0.1);
    expect(skipping.warnings.join()).toContain('could be of any class');
  });
});

describe('compare', () => {
  const rows = scoredRows(1000);
  const shifted = { ...RULE, cutoff: 0.6 };

  test('asks only where the rules differ, and names the better one either way round', async () => {
    const asked = [];
    const result = await compare(shifted, RULE, rows, {}, (row) => asked.push(row.score) && row.truth);
    const differing = rows.filter(({ score }) => score >= 0.5 && score < 0.6).length;
    expect(result).toMatchObject({ better: 'new', differingRows: differing, right: { old: 0, new: asked.length } });
    expect(asked.filter((score) => score < 0.5 || score >= 0.6)).toEqual([]);
    expect([result.gain.lower > 0, result.gain.upper >= differing / 1000]).toEqual([true, true]);
    expect((await compare(RULE, shifted, rows, {}, truthOf)).better).toBe('old');
  });

  test('another old rule gets another draw, though it differs on the same rows', async () => {
    const askedAgainst = async (above) => {
      const asked = [];
      const rules = [
        { ...RULE, above, below: 'maybe' },
        { ...RULE, above: 'yes', below: 'no' },
      ];
      await compare(...rules, rows, { budget: 4, source: 'truth' }, (row) => asked.push(row.id) && 'other');
      return asked;
    };
    expect(await askedAgainst('no')).not.toEqual(await askedAgainst('maybe'));
  });

  test('a renamed class is no difference', async () => {
    const kept = memoryJournal();
    const interview = createInterview(rows, { score: 'score', budget: 12, ...kept });
    await answerUntil(interview, truthOf);
    const old = interview.result().rule;
    await interview.rename('yes', 'match');
    expect((await compare(old, interview.result().rule, rows, kept, truthOf)).differingRows).toBe(0);
  });

  test('cannot tell within a small budget, and asks nothing of equal rules', async () => {
    expect(await compare(shifted, RULE, rows, { budget: 2 }, truthOf)).toMatchObject({
      better: undefined,
      stopReason: 'budget',
    });
    expect(await compare(RULE, RULE, rows, {}, truthOf)).toMatchObject({
      better: undefined,
      labelsUsed: 0,
      differingRows: 0,
    });
  });
});

describe('F1', () => {
  const rows = scoredRows(300, { flipped: 0.1 });
  const truth = trueValue('f1', RULE, rows);

  test.each([
    [-0.002, 'met'],
    [0.002, 'missed'],
  ])('a target %f from the truth is %s, with bounds that hold it', async (offset, verdict) => {
    const { certificate } = await audit(RULE, rows, { f1: truth + offset, positive: 'yes' }, truthOf);
    const [{ lower, upper }] = certificate.claims;
    expect([certificate.verdict, lower <= truth, truth <= upper]).toEqual([verdict, true, true]);
  });

  test('ask and label reach it', async () => {
    const options = { score: 'score', f1: 0.8, positive: 'yes' };
    const { rule, certificate } = await ask(rows, options, truthOf);
    expect([certificate.verdict, trueValue('f1', rule, rows) >= 0.8]).toEqual(['met', true]);
    const { predictions } = await label(rows, { ...options, f1: 0.95 }, truthOf);
    const hits = rows.filter((row, at) => row.truth === 'yes' && predictions[at] === 'yes').length;
    expect(
      (2 * hits) / (2 * hits + rows.filter((row, at) => row.truth !== predictions[at]).length),
    ).toBeGreaterThanOrEqual(0.95);
  });
});

describe('weighted draws in an audit', () => {
  const random = randomStream('close mistakes');
  const flawless = scoredRows(20_000);
  const nearTarget = flawless
    .slice(0, 5000)
    .map((row) =>
      Math.abs(row.score - 0.5) < 0.05 && random() < 0.3 ? { ...row, truth: row.truth === 'yes' ? 'no' : 'yes' } : row,
    );

  test('a flawless rule still takes 72 labels', async () => {
    expect((await audit(RULE, flawless, { accuracy: 0.95 }, truthOf)).labelsUsed).toBe(72);
  });

  test('the coverage counts every row that the rule answers, though precision draws only the positives', async () => {
    const [rows, kept] = [flawless.slice(0, 1000), memoryJournal()];
    const options = { precision: 0.9, positive: 'yes', abstain: true, ...kept };
    const { certificate } = await audit({ ...RULE, format: 2, abstainBelow: 0.1 }, rows, options, truthOf);
    expect(kept.journal.find(({ type }) => type === 'attempt').weights).toBeDefined();
    expect(certificate.coverage).toBeCloseTo(rows.filter(({ score }) => Math.abs(score - 0.5) >= 0.1).length / 1000, 2);
  });

  test('they save a quarter of the labels where the mistakes are close calls', async () => {
    const labelsUnder = async (closestWeight) => {
      const before = { ...PLANNING };
      Object.assign(PLANNING, { closestWeight });
      let labels = 0;
      for (let seed = 0; seed < 12; seed++)
        labels += (await audit(RULE, nearTarget, { accuracy: 0.95, seed }, truthOf)).labelsUsed;
      Object.assign(PLANNING, before);
      return labels;
    };
    expect(await labelsUnder(PLANNING.closestWeight)).toBeLessThan(0.75 * (await labelsUnder(1)));
  });
});

describe('asking once', () => {
  const random = randomStream('repeats');
  // The inputs say nothing of the classes, so nearly every row has to be answered.
  const inputs = Array.from({ length: 40 }, (_, at) => ({ message: `code x${at}`, topic: random() < 0.5 ? 'a' : 'b' }));
  const rows = Array.from({ length: 400 }, (_, id) => ({ id, ...inputs[id % 40] }));
  const options = { text: 'message', accuracy: 0.99 };

  test.each([1, 8])(
    'each input is asked at most once, %i at a time, and the certificate says so',
    async (concurrency) => {
      const asked = [];
      const result = await label(
        rows,
        { ...options, askOnce: true, concurrency },
        (row) => asked.push(row.message) && row.topic,
      );
      expect(new Set(asked).size).toBe(asked.length);
      expect(result.certificate).toMatchObject({ verdict: 'met', askOnce: true });
      expect(result.predictions).toEqual(rows.map(topicOf));
    },
  );

  test('it is suggested where it would save much, and its attempt does not go on without it', async () => {
    const kept = memoryJournal();
    const { labelsUsed } = await label(rows, { ...options, askOnce: true, ...kept }, topicOf);
    const without = await label(rows, { ...options, ...kept }, topicOf);
    expect([without.certificate.askOnce, without.labelsUsed > labelsUsed + 40]).toEqual([undefined, true]);
    expect(without.warnings.join()).toContain('`askOnce` saves those');
  });

  test('it stops when a recheck shows the assumption to be false', async () => {
    const asked = new Set();
    const fickle = ({ message, topic }) => (asked.size < asked.add(message).size ? topic : 'c');
    await expect(label(rows, { ...options, askOnce: true, recheck: 30 }, fickle)).rejects.toThrow(
      'gave another answer',
    );
  });

  test('it is refused once the source has answered equal inputs differently, and for a score', async () => {
    const kept = memoryJournal();
    const first = createLabelling(rows, { ...options, ...kept });
    await Promise.all([first.label(0, 'a'), first.label(40, 'b')]);
    expect(() => createLabelling(rows, { ...options, askOnce: true, ...kept })).toThrow(
      'differently, in 2 rows: 1 and 41',
    );
    expect(() => createLabelling(scoredRows(50), { score: 'score', accuracy: 0.9, askOnce: true })).toThrow(
      'Leave it out',
    );
  });
});

test('a source that disagrees with itself is pointed to the flow with guesses, early', async () => {
  const random = randomStream('noise');
  const interview = createLabelling(tickets(500), {
    text: 'message',
    accuracy: 0.97,
    recheck: 30,
    source: 'llm:small',
  });
  while (!interview.progress().target.advice?.length && interview.progress().asked < 100) {
    const question = await interview.next();
    await interview.answer(question, random() < 0.2 ? 'login' : question.row.topic);
  }
  expect(interview.progress().target.advice.join()).toMatch(/mostly buy its noise.*then guesses/);
});
