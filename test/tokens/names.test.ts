import { describe, expect, test } from 'vitest';
import { tickets } from '../../examples/tables.mjs';
import { randomIndex, randomStream } from '../../src/base/math/random.ts';
import { ask, describeResult, learn, predict } from '../../src/index.ts';
import { embed, things } from '../support/meanings.ts';

const errorOf = (rule, rows, column) => rows.filter((row) => predict(rule, row) !== row[column]).length / rows.length;
const TICKETS = tickets(600);

describe('the names of the classes', () => {
  test('give a first rule from descriptions that share words', () => {
    const descriptions = {
      billing: 'A problem with the invoice or a payment',
      delivery: 'A problem with the parcel or the courier',
      login: 'A problem with the password',
    };
    const result = learn(TICKETS, { text: 'message', descriptions });
    expect(errorOf(result.rule, TICKETS, 'topic')).toBeLessThan(0.05);
    expect(result.estimate).toBeUndefined();
    expect(describeResult(result)).toContain('No row has a label');
  });

  test('give a first rule from their vectors, even if one class holds nine rows in ten', async () => {
    const rows = things(1000).filter(({ id, kind }) => kind === 'animal' || id % 18 === 0);
    const { rule } = await learn(rows, { text: 'text', classes: ['animal', 'fruit'], embed });
    expect(errorOf(rule, rows, 'kind')).toBeLessThan(0.02);
  });

  test('that share no word with the table are refused, with the remedy', () => {
    expect(() => learn(TICKETS, { text: 'message', classes: ['ENTY', 'LOC'] })).toThrow(/share no word.*describe them/);
    expect(() => learn(TICKETS, { text: 'message', classes: ['a', 'b'], descriptions: { c: 'x' } })).toThrow(
      /"c" is described/,
    );
  });

  test('are overruled by the labels when they mislead', () => {
    const descriptions = { billing: 'parcel courier', delivery: 'password login', login: 'invoice payment' };
    const rows = TICKETS.map((row, at) => ({ ...row, given: at < 25 ? row.topic : '' }));
    expect(errorOf(learn(rows, { text: 'message', label: 'given', descriptions }).rule, rows, 'topic')).toBeLessThan(
      0.02,
    );
  });

  test('lead the questions to a rare class', async () => {
    const rare = TICKETS.slice(0, 4).map(({ message }) => ({ message: `${message} lawsuit`, topic: 'legal' }));
    const topics = [];
    const options = {
      text: 'message',
      classes: ['billing', 'delivery', 'login', 'legal'],
      descriptions: { legal: 'lawsuit' },
      budget: 20,
    };
    await ask([...TICKETS, ...rare], options, ({ topic }) => topics[topics.push(topic) - 1]);
    expect(topics).toContain('legal');
  });
});

describe('the estimate', () => {
  function table(count, loyalty, seed) {
    const random = randomStream('estimate', seed);
    return Array.from({ length: count }, () => {
      const topic = Number(random() < 0.35);
      const word = () => `t${random() < loyalty ? topic : 1 - topic}w${randomIndex(random, 30)}`;
      return { message: Array.from({ length: 6 }, word).join(' '), topic: String(topic) };
    });
  }

  test('holds the true accuracy after chosen labels, on easy tables and hard ones', async () => {
    let holding = 0;
    for (let seed = 0; seed < 10; seed++) {
      const rows = table(600, 0.62 + 0.03 * seed, seed);
      const { rule, estimate } = await ask(
        rows,
        { text: 'message', form: 'model', budget: 100, concurrency: 5 },
        (row) => row.topic,
      );
      const truth = 1 - errorOf(rule, rows, 'topic');
      if (estimate.lower <= truth && truth <= estimate.upper) holding++;
      expect(estimate.upper - estimate.lower).toBeLessThan(0.23);
    }
    expect(holding).toBeGreaterThanOrEqual(8);
  });

  test.each([
    [0.5, /no better than always naming the commonest class/],
    [0.9, /Always naming the commonest class would be 6\d% right/],
  ])('says how words with a loyalty of %f compare with the commonest class', (loyalty, sentence) => {
    const rows = table(1000, loyalty, 0).map((row, at) => ({ ...row, given: at < 200 ? row.topic : '' }));
    expect(describeResult(learn(rows, { text: 'message', label: 'given' }))).toMatch(sentence);
  });

  test('of a cut-off holds the accuracy that flipped labels leave', () => {
    const random = randomStream('flips');
    const rows = Array.from({ length: 2000 }, (_, at) => {
      const score = random();
      return { score, given: at < 200 ? score > 0.5 !== random() < 0.2 : null };
    });
    const { estimate } = learn(rows, { score: 'score', label: 'given' });
    expect(estimate.lower).toBeLessThan(0.8);
    expect(estimate.upper).toBeGreaterThan(0.8);
  });
});
