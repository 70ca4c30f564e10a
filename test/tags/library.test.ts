import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ask, audit, count, createInterview, learn, parseRule, predict, verify } from '../../src/index.ts';
import { tokenRule } from '../../src/rule/rule.ts';
import { TAGS, tagsOf, tickets } from './tickets.ts';

const rows = tickets();
const OPTIONS = { text: ['text'], tags: true };
const truthOf = ({ truth }) => tagsOf(truth);
const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;

test.each(['rule', 'model'])('a %s from 40 questions gives nearly every row its tags, or none', async (form) => {
  const { rule, coverage } = await ask(rows, { ...OPTIONS, form, budget: 40 }, truthOf);
  const predictions = rows.map((row) => predict(rule, row));
  expect(mean(rows.map(({ truth }, at) => Number(predictions[at] === truth)))).toBeGreaterThan(0.95);
  expect(coverage.classes.map(({ name, rows: size }) => [name, size])).toEqual(
    TAGS.map((tag) => [tag, predictions.filter((one) => one.includes(tag)).length]),
  );
});

test('hints start the tags off with no answer, and a limit and a ban hold', () => {
  const hints = { billing: ['invoice'], login: ['password'] };
  const { rule } = learn(rows, { ...OPTIONS, hints, ignore: ['locked'], maxTokens: 6 });
  expect(predict(rule, { text: 'invoice password' })).toBe('billing;login');
  expect(rule.classes.flatMap(({ tokens }) => tokens).length).toBeLessThanOrEqual(6);
  expect(JSON.stringify(rule.classes)).not.toContain('locked');
});

test('an audit that reads every row finds the figures that counting does', async () => {
  const some = rows.slice(0, 120);
  const words = { billing: ['invoice', 'parcel'], delivery: ['parcel', 'courier'], login: ['password', 'hello'] };
  const classes = TAGS.map((name) => ({ name, start: 0, tokens: words[name].map((text) => ({ text, points: 1 })) }));
  const rule = tokenRule({ text: ['text'], categories: [] }, 'each', classes);
  const { certificate, byClass, shares } = await audit(rule, some, { budget: 120 }, truthOf);
  const sizes = some.map((row) => {
    const [called, truth] = [tagsOf(predict(rule, row)), truthOf(row)];
    return { called: called.length, truth: truth.length, both: called.filter((tag) => truth.includes(tag)).length };
  });
  const over = (whole) => mean(sizes.filter(whole).map((size) => size.both / whole(size)));
  const expected = [
    mean(some.map((row) => Number(predict(rule, row) === row.truth))),
    over(({ called }) => called),
    over(({ truth }) => truth),
    over(({ called, truth }) => (called + truth) / 2),
  ];
  for (const [at, { estimate, lower, upper }] of certificate.claims.entries())
    for (const figure of [estimate, lower, upper]) expect(figure).toBeCloseTo(expected[at], 3);
  const billing = some.filter((row) => row.truth.includes('billing'));
  expect(byClass[0].recall).toMatchObject({
    rows: billing.length,
    right: billing.filter((row) => predict(rule, row).includes('billing')).length,
  });
  expect(shares.find((share) => share.class === 'billing').estimate).toBeCloseTo(billing.length / 120, 3);
});

test("a count's ranges hold each tag's share", async () => {
  const { shares } = await count(rows, { ...OPTIONS, budget: 100 }, truthOf);
  expect(shares.map((share) => share.class).sort()).toEqual(TAGS);
  for (const { class: tag, lower, upper } of shares) {
    const share = mean(rows.map(({ truth }) => Number(truth.includes(tag))));
    expect([lower <= share, share <= upper, upper - lower < 0.3]).toEqual([true, true, true]);
  }
});

test('no tag and a skip stay apart, and a renaming or a merge reaches into every set', async () => {
  const journal = [];
  const interview = createInterview(rows, { ...OPTIONS, onRecord: (record) => void journal.push(record) });
  for (const [index, label] of [[], null, ['b', 'a'], 'A; c'].entries()) await interview.label(index, label);
  await interview.rename('c', 'z');
  await interview.rename('b', 'z');
  const resumed = createInterview(rows, { ...OPTIONS, journal });
  expect(resumed.history().map(({ label }) => label?.toLowerCase())).toEqual(['(no tag)', undefined, 'a;z', 'a;z']);
  expect(resumed.progress().classes).toEqual(['a', 'z']);
  await expect(interview.rename('z', 'x;y')).rejects.toThrow('cannot be a tag');
  expect(() => createInterview(rows, { text: ['text'], journal })).toThrow('The journal holds tags');
});

test('files of format 5 open whole', async () => {
  const read = (name) => readFileSync(new URL(`../fixtures/format-5/${name}`, import.meta.url), 'utf8');
  const [table, expected] = [JSON.parse(read('tickets.json')), JSON.parse(read('predictions.json'))];
  for (const form of ['rule', 'model'])
    expect(table.map((row) => predict(parseRule(read(`${form}.json`)), row))).toEqual(expected[form]);
  const journal = read('rule.labels.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(await verify(table, { journal, rule: parseRule(read('rule.json')) })).toMatchObject({ follows: true });
});

test('two spellings of one tag are refused, in a rule and before any question', () => {
  const message = '"billing" and "Billing" are two spellings of one tag';
  const classes = ['billing', 'login', 'Billing'];
  const tags = classes.map((name) => ({ name, start: 0, tokens: [] }));
  const rule = { ...tokenRule({ text: ['text'], categories: [] }, 'each', tags), format: 5 };
  expect(() => parseRule(rule)).toThrow(message);
  expect(() => createInterview(rows, { ...OPTIONS, classes })).toThrow(message);
  expect(parseRule({ ...rule, combine: 'sum' }).classes).toHaveLength(3);
});
