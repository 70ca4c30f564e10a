import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listings, pairs, tickets } from '../../examples/tables.mjs';
import { randomIndex, randomStream } from '../../src/base/math/random.ts';
import { check, createInterview, diff, formatRule, learn, parseRule, predict } from '../../src/index.ts';
import { parseCsv, ROOT, workspace } from '../support/workspace.ts';

const TICKETS = tickets(3000);
const withGiven = (rows, column, count = 40) =>
  rows.map((row, at) => ({ ...row, given: at < count ? row[column] : '' }));
const topicRule = (rows) => learn(withGiven(rows, 'topic'), { text: 'message', label: 'given' }).rule;

describe('check', () => {
  const [early, late] = [TICKETS.slice(0, 2000), TICKETS.slice(2000)];
  const isOld = ({ topic }) => topic !== 'login';

  test('is quiet on a fresh sample, and names a new class by its words', () => {
    const rule = topicRule(early.filter(isOld));
    expect(check(rule, late.filter(isOld))).toMatchObject({ shifted: false, shifts: [] });
    const { shifted, unknownWords } = check(rule, [
      ...late.filter(isOld).slice(0, 450),
      ...late.filter((row) => !isOld(row)).slice(0, 50),
    ]);
    expect([shifted, unknownWords]).toEqual([true, expect.arrayContaining(['password'])]);
  });

  test('notices a new class among long texts, where hundreds of words are as common as its own', () => {
    const random = randomStream('long texts');
    const word = () => `w${String(randomIndex(random, 800)).replace(/\d/g, (digit) => 'abcdefghij'[digit])}`;
    const article = (topic) => ({ topic, message: `${topic} ${Array.from({ length: 80 }, word).join(' ')}` });
    const articles = (count) => Array.from({ length: count }, (_, at) => article(at % 2 ? 'sport' : 'trade'));
    const rule = topicRule(articles(1000));
    expect(check(rule, articles(500)).shifted).toBe(false);
    const { shifts } = check(rule, [...articles(450), ...Array.from({ length: 50 }, () => article('opera'))]);
    expect(shifts.map(({ what }) => what)).toContain('the row holds opera');
  });

  test('notices a blank column and a new scale, and lets a small move pass however many rows show it', () => {
    const rows = pairs(4000);
    const { rule } = learn(withGiven(rows, 'verdict'), { score: 'similarity', label: 'given' });
    const kindsAfter = (change) =>
      check(
        rule,
        rows.map((row) => ({ similarity: change(row.similarity, row.id) })),
      ).shifts.map(({ kind }) => kind);
    expect(kindsAfter((score) => 100 * score)).toContain('number');
    expect(kindsAfter((score, id) => (id % 3 ? score : null))).toContain('blank');
    expect(
      check(
        rule,
        Array.from({ length: 200_000 }, (_, at) => ({ similarity: 1.01 * rows[at % 4000].similarity })),
      ).shifted,
    ).toBe(false);
  });

  test('the profile is the last line of the file, and holds no text of any row', () => {
    const lines = formatRule(topicRule(early)).trim().split('\n');
    expect(lines.at(-2)).toMatch(/^ {2}"tableProfile": \{.*\}$/);
    expect(lines.at(-2)).not.toMatch(/password|refund|courier/);
  });

  test('exits with 3 and gives a command that runs; apply says so in one line', () => {
    const { run, succeed } = workspace({
      'rule.json': topicRule(early.filter(isOld)),
      'new rows.csv': late,
      'same.csv': late.filter(isOld),
    });
    const { status, stdout } = run(['check', 'rule.json', 'new rows.csv']);
    expect([status, stdout]).toEqual([
      3,
      expect.stringContaining("fewlabel ask 'new rows.csv' --text message --more 30 --out rule.json"),
    ]);
    expect(succeed(['apply', 'rule.json', 'new rows.csv']).stderr.match(/has moved/g)).toHaveLength(1);
    expect(succeed('apply rule.json same.csv').stderr).not.toContain('has moved');
    expect(JSON.parse(succeed('check rule.json same.csv --json').stdout).shifted).toBe(false);
  });

  test('a rule of an earlier version gets a message', () => {
    const old = readFileSync(join(ROOT, 'test/fixtures/format-1/certified.json'));
    expect(workspace({ 'rule.json': old, 'in.csv': late }).run('check rule.json in.csv')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/rule.json: This rule has no profile.*Learn it again/),
    });
  });
});

describe('edits', () => {
  const ASK = 'ask in.csv --text message --answers-from topic';
  const PIN = { text: 'Voucher  Code', points: 7, pinned: true, note: 'from the sales team' };
  function edited(change) {
    const space = workspace({ 'in.csv': TICKETS.slice(0, 600) });
    space.succeed(`${ASK} --budget 12`);
    const rule = JSON.parse(space.read('rule.json'));
    change(rule, rule.classes.find(({ name }) => name === 'billing').tokens);
    space.write('rule.json', rule);
    return { ...space, copies: () => readdirSync(space.folder).filter((name) => name.includes('edited')) };
  }

  test('a pin and notes survive ask, learn and label, with no copy and no warning', () => {
    const { succeed, read, copies } = edited((rule, tokens) => {
      tokens.push(PIN);
      rule.note = 'owned by support';
    });
    for (const command of [
      `${ASK} --more 10`,
      'learn in.csv --text message',
      'label in.csv --text message --answers-from topic --accuracy 0.8 --out out.csv',
    ]) {
      expect(succeed(command).stderr).not.toContain('Warning');
      const { note, classes, format } = JSON.parse(read('rule.json'));
      expect([note, format, classes.find(({ name }) => name === 'billing').tokens[0]]).toEqual([
        'owned by support',
        2,
        { ...PIN, text: 'voucher code' },
      ]);
    }
    expect(copies()).toEqual([]);
  });

  test.each([
    ['other points', (_, tokens) => void tokens[0].points++],
    ['a token with no pin', (_, tokens) => tokens.push({ text: 'voucher', points: 3 })],
    ['a slip that breaks the rule', (_, tokens) => tokens.push({ txet: 'voucher', points: 3, pinned: true })],
  ])('%s: the file is kept, with a warning', (_, change) => {
    const { succeed, read, copies } = edited(change);
    const before = read('rule.json');
    expect(succeed(`${ASK} --more 2`).stderr).toContain('rule.edited.json');
    expect(succeed(`${ASK} --more 2`).stderr).not.toContain('Warning');
    expect(copies().map(read)).toEqual([before]);
  });

  test('the rest is fitted around a pin, which may be a threshold', async () => {
    const rows = Array.from({ length: 400 }, (_, x) => ({ x, given: x % 10 ? '' : x < 200 ? 'low' : 'high' }));
    const interview = createInterview(rows, { numbers: 'x', label: 'given' });
    await interview.pin({ column: 'x', atLeast: 100 }, 'high', 6);
    const { rule } = interview.result();
    expect(rule.classes.find(({ name }) => name === 'high').tokens[0]).toEqual({
      column: 'x',
      atLeast: 100,
      points: 6,
      pinned: true,
    });
    expect([120, 180, 220].map((x) => predict(rule, { x }))).toEqual(['low', 'low', 'high']);
    expect(learn(rows, { numbers: 'x', label: 'given', keep: parseRule(formatRule(rule)) }).rule).toEqual(rule);
  });

  test('a hint that loses on most of its rows is reported', () => {
    const rows = withGiven(TICKETS.slice(0, 800), 'topic', 60).map((row, at) => ({
      ...row,
      message: `${row.message}${at > 100 && at % 40 === 0 ? ' asap' : ''}`,
    }));
    const { warnings } = learn(rows, { text: 'message', label: 'given', hints: { billing: ['asap', 'refund'] } });
    expect(warnings).toEqual([
      expect.stringMatching(/^asap was given to "billing", but the rule gives another class to \d+ of 17 rows/),
    ]);
  });
});

describe('diff', () => {
  const rows = listings(600).map((row, at) => ({ ...row, ...TICKETS[at], similarity: at % 9 ? (at % 100) / 100 : '' }));
  const cutoff = (at) => ({
    format: 1,
    kind: 'cutoff',
    column: 'similarity',
    cutoff: at,
    above: 'billing',
    below: 'other',
  });
  const RULES = {
    three: topicRule(TICKETS),
    two: topicRule(TICKETS.filter(({ topic }) => topic !== 'login')),
    low: cutoff(0.3),
    high: cutoff(0.5),
  };

  test.each([
    ['two', 'three'],
    ['low', 'high'],
    ['three', 'low'],
    ['two', 'two'],
  ])('%s to %s counts the rows that two outputs of apply differ in', (old, next) => {
    const { succeed, json } = workspace({ 'in.csv': rows, 'old.json': RULES[old], 'new.json': RULES[next] });
    const [before, after] = ['old', 'new'].map((name) => parseCsv(succeed(`apply ${name}.json in.csv`).stdout));
    const count = before.filter((row, at) => row.prediction !== after[at].prediction).length;
    expect([
      json('diff old.json new.json in.csv').changedRows,
      diff(RULES[old], RULES[next], rows).changedRows,
      count > 0,
    ]).toEqual([count, count, old !== next]);
  });

  test('lists tokens added, dropped and moved, the widest-reaching first', () => {
    const rule = (a, b) => ({
      format: 1,
      kind: 'tokens',
      tokeniser: 1,
      text: ['t'],
      combine: 'sum',
      classes: [a, b].map((tokens, at) => ({
        name: 'ab'[at],
        start: 0,
        tokens: Object.entries(tokens).map(([text, points]) => ({ text, points })),
      })),
    });
    const { tokens } = diff(
      rule({ Same: 1, gone: 9, moved: 2 }, {}),
      rule({ same: 1 }, { moved: 2, fresh: 1 }),
      ['fresh moved', 'fresh gone', 'fresh moved'].map((t) => ({ t })),
    );
    expect(
      tokens.map(({ token, before, after, rows: count }) => [token.text, before[0]?.class, after[0]?.class, count]),
    ).toEqual([
      ['fresh', undefined, 'b', 3],
      ['moved', 'a', 'b', 2],
      ['gone', 'a', undefined, 1],
    ]);
  });

  test('ask ends with what changed', () => {
    const { succeed } = workspace({ 'in.csv': TICKETS.slice(0, 300) });
    succeed('ask in.csv --text message --answers-from topic --budget 2');
    expect(succeed('ask in.csv --text message --answers-from topic --more 10').stdout).toMatch(
      /Against the rule before\. Tokens: .* The prediction changes on \d+ rows/,
    );
  });
});

test.each([
  [300, 3],
  [1500, 2],
])('--doubts finds the slips among %i labels of %i classes, with the likelier class', (count, classes) => {
  const topics = ['billing', 'delivery', 'login'].slice(0, classes);
  const rows = TICKETS.filter(({ topic }) => topics.includes(topic)).map((row, at) => ({
    message: `${row.message} n${at}`,
    truth: row.topic,
    given: at >= count ? '' : at % 20 ? row.topic : topics[(topics.indexOf(row.topic) + 1) % classes],
  }));
  const { succeed, read } = workspace({ 'in.csv': rows });
  succeed('learn in.csv --text message --label given --doubts doubts.csv');
  const first = parseCsv(read('doubts.csv')).slice(0, count / 20);
  const found = first.filter(
    ({ row, label, likelier }) => label !== rows[row - 1].truth && likelier === rows[row - 1].truth,
  );
  expect(found.length).toBeGreaterThanOrEqual(0.9 * (count / 20));
});
