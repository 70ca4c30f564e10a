import { describe, expect, test } from 'vitest';
import { tickets } from '../../examples/tables.mjs';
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
