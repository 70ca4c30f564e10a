import { describe, expect, test } from 'vitest';
import { memoryJournal, RULE } from '../../bench/validity/tables.ts';
import { tickets } from '../../examples/tables.mjs';
import {
  audit,
  check,
  createAudit,
  createInterview,
  describeRule,
  diff,
  exportRule,
  formatRule,
  InputError,
  learn,
  parseRule,
  predict,
} from '../../src/index.ts';
import { openJournal } from '../../src/node.ts';
import { answerUntil, jobspace, scoredRows } from '../support/jobs.ts';
import { parseCsv } from '../support/workspace.ts';

const truthOf = (row) => row.truth;

describe('answers', () => {
  test("a person's answers stand against a program's later ones, and the disagreements are counted", async () => {
    const rows = scoredRows(60).map((row) => ({
      ...row,
      cheap: row.id % 3 ? row.truth : { yes: 'no', no: 'yes' }[row.truth],
    }));
    const { job, path, read } = jobspace({ 'in.csv': rows, 'rule.json': RULE });
    const person = createInterview(rows, { score: 'score', ...(await openJournal(path('rule.labels.jsonl'))) });
    for (const { id, truth } of rows) await person.label(id, truth);
    const audited = await job('audit', { rule: 'rule.json', file: 'in.csv', answersFrom: 'cheap' });
    expect(audited.labelsUsed).toBe(60);

    const learned = await job('learn', { file: 'in.csv', score: 'score' });
    expect(learned).toMatchObject({ labelsKnown: 60, contradictions: [] });
    const applied = await job('apply', {
      rule: 'rule.json',
      file: 'in.csv',
      journal: 'rule.labels.jsonl',
      out: 'out.csv',
    });
    expect(parseCsv(read('out.csv')).map(({ prediction }) => prediction)).toEqual(rows.map(truthOf));
    for (const { notes } of [learned, applied])
      expect(notes).toContain('disagree on 20 of the 60 rows that both answered. The answers of a person are taken');
  });

  test('a class called NA in the answer column is named with its remedy, which works', async () => {
    const rows = scoredRows(100).map((row) => ({ ...row, truth: row.truth === 'yes' ? 'NA' : 'EU' }));
    const options = { file: 'in.csv', score: 'score', answersFrom: 'truth', budget: 12 };
    const { job } = jobspace({ 'in.csv': rows });
    expect((await job('ask', options)).notes).toMatch(/"NA" was read as no label.*name it in `classes`/);
    const declared = await job('ask', { ...options, classes: ['NA', 'EU'] });
    expect(declared.rule).toMatchObject({ above: 'NA', below: 'EU' });
    expect(declared.notes).not.toContain('no label');
  });

  test('apply gives one name to a class that was renamed after its rule was saved', async () => {
    const rows = tickets(100);
    const { job, path, read, write } = jobspace({ 'in.csv': rows });
    const journal = await openJournal(path('rule.labels.jsonl'));
    const interview = createInterview(rows, { text: 'message', budget: 15, ...journal });
    await answerUntil(interview, (row) => row.topic);
    write('rule.json', formatRule(interview.result().rule));
    await interview.rename('login', 'accounts');
    await job('apply', { rule: 'rule.json', file: 'in.csv', journal: 'rule.labels.jsonl', out: 'out.csv' });
    const names = new Set(parseCsv(read('out.csv')).map(({ prediction }) => prediction));
    expect([...names].sort()).toEqual(['accounts', 'billing', 'delivery']);
  });

  test('a batch of no questions opens no attempt', async () => {
    const kept = memoryJournal();
    const interview = createAudit(RULE, scoredRows(100), { accuracy: 0.8, ...kept });
    expect(await interview.nextBatch(0)).toEqual([]);
    expect(kept.journal).toEqual([]);
    await interview.nextBatch(1);
    expect(kept.journal.at(-1).type).toBe('attempt');
  });
});

describe('a rule that leaves out optional fields', () => {
  const rows = Array.from({ length: 100 }, (_, id) => ({
    id,
    text: id % 2 ? 'free prize' : 'see you',
    truth: id % 2 ? 'spam' : 'ham',
  }));
  const { categories, ...bare } = learn(rows, { text: 'text', label: 'truth' }).rule;

  test('keeps its certificate when it is saved and read', async () => {
    const { rule } = await audit(bare, rows, { accuracy: 0.8 }, truthOf);
    expect(describeRule(parseRule(JSON.parse(formatRule(rule))))).toContain('Certified');
  });

  test.each([
    ['predict', (rule) => predict(rule, rows[1], { explain: true })],
    ['describeRule', (rule) => describeRule(rule)],
    ['formatRule', (rule) => JSON.parse(formatRule(rule))],
    ['exportRule', (rule) => exportRule(rule, { to: 'js' })],
    ['check', (rule) => check(rule, rows)],
    ['diff', (rule) => diff(rule, rule, rows)],
    ['keep', (keep) => learn(rows, { text: 'text', label: 'truth', keep })],
  ])('is the same to %s as the parsed rule', (_, use) => {
    expect(use(bare)).toEqual(use(parseRule(bare)));
  });
});

describe('options', () => {
  const rows = scoredRows(50);
  const LEARN = { score: 'score', label: 'truth' };

  test("another function's option is refused by name", async () => {
    await expect(audit(RULE, rows, { more: 5 }, truthOf)).rejects.toThrow('There is no option "more"');
    expect(() => learn(rows, { ...LEARN, accuracy: 0.99 })).toThrow('There is no option "accuracy"');
  });

  test.each([
    ['maxTokens', () => learn(rows, { text: 'truth', label: 'truth', maxTokens: 0 })],
    ['accuracy', () => audit(RULE, rows, { accuracy: 95 }, truthOf)],
    ['seed', () => learn(rows, { ...LEARN, seed: 'one' })],
    ['budget', () => createInterview(rows, { score: 'score', budget: 5, more: 5 })],
    [undefined, () => learn([], LEARN)],
  ])('an InputError gives the option at fault as %s', async (option, call) => {
    const error = await Promise.resolve()
      .then(call)
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.option).toBe(option);
  });
});

describe('what is printed', () => {
  test('a cell in backticks stays as it is in a message that also names a flag', () => {
    const { succeed } = jobspace({ 'in.csv': 'text,label\ncall `readFile`,`maxTokens`\ncall `readFile`,b\nother,c\n' });
    const { stderr } = succeed('learn in.csv --text text --label label --classes b,c');
    expect(stderr).toContain('"`maxTokens`", which --classes does not name');
    expect(stderr).toContain('"call `readFile`"');
  });

  test.each([13, 8])('a card has short cuts and none twice, where %i/21 was rounded in two ways', (edge) => {
    const rows = Array.from({ length: 210 }, (_, id) => {
      const overlap = ((id % 21) / 21) * (Math.floor(id / 21) % 2 ? 1 + Number.EPSILON : 1);
      return { overlap, truth: overlap > edge / 21 ? 'match' : 'other' };
    });
    const card = describeRule(learn(rows, { numbers: 'overlap', label: 'truth' }).rule);
    expect(card).toMatch(/0\.\d+ or more/);
    expect(card).not.toMatch(/\.\d{5}/);
  });

  test('plan names a class only if it was given one', async () => {
    const { job } = jobspace();
    const sentence = async (options) => (await job('plan', { precision: 0.9, ...options })).audit.sentence;
    expect(await sentence()).toContain('precision of at least 90%');
    expect(await sentence({ positive: 'spam' })).toContain('precision for "spam" of at least 90%');
  });
});
