import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { parseHTML } from 'linkedom';
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../bench/browser.ts';
import { tickets } from '../../examples/tables.mjs';
import { createAudit, report } from '../../src/index.ts';
import { openJournal, readRows } from '../../src/node.ts';
import { answerUntil, jobspace, scoredRows } from '../support/jobs.ts';
import { hasBrowser } from '../support/page.ts';
import { parseCsv } from '../support/workspace.ts';

const RULE = { format: 1, kind: 'cutoff', column: 'score', cutoff: 0.5, below: 'no', above: 'yes' };
const ROWS = scoredRows(600, { flipped: 0.03 }).map((row) => ({ ...row, guess: row.score > 0.4 ? 'yes' : 'no' }));
const FILES = { 'in.csv': ROWS, 'rule.json': RULE, 'old.json': { ...RULE, cutoff: 0.3 } };
const ASKED = { file: 'in.csv', answersFrom: 'truth', journal: 'j.jsonl', report: 'r.html', question: 'Is it high?' };
const LEARNED = { ...ASKED, score: 'score', budget: 250 };

const textsOf = (page, selector) =>
  Array.from(parseHTML(page).document.querySelectorAll(selector), ({ textContent }) => textContent);
const textOf = (page) => textsOf(page, 'main')[0];

test.each([
  ['ask', { ...LEARNED, accuracy: 0.9 }, /^The rule gives the right class to at least 90% of the rows\.$/],
  ['ask', { ...LEARNED, precision: 0.85, positive: 'yes' }, /^At least 85% of the rows that the rule calls "yes"/],
  ['ask', { ...LEARNED, accuracy: 0.92, abstain: true }, /^Leaving out the rows that get no class.* at least 92%/],
  ['ask', { ...LEARNED, accuracy: 0.85, population: true }, /at least 85%/],
  ['audit', { ...ASKED, rule: 'rule.json', falsePositiveRate: 0.2, positive: 'yes' }, /wrongly calls at most 20%/],
  ['audit', { ...ASKED, guess: 'guess', budget: 60 }, /^The guesses give the right class to about \d+% \(/],
  ['label', { ...LEARNED, accuracy: 0.95, budget: 600, out: 'out.csv' }, /^The labelled table .* at least 95%/],
  ['count', { ...LEARNED, budget: 80 }, /^Of the rows, about \d+% .* are "(yes|no)" and about/],
  ['diff', { ...ASKED, old: 'old.json', new: 'rule.json' }, /^The new rule is better/],
])('the report of %s with %j states its claim, and its command verifies that', async (name, options, headline) => {
  const { job, read, run, records } = jobspace(FILES);
  await job(name, options);
  const page = read('r.html');
  expect(textsOf(page, 'h1')).toEqual([expect.stringMatching(headline)]);
  const { tableHash, time } = records('j.jsonl').findLast(({ type }) => type === 'attempt');
  for (const fact of ['Is it high?', 'The column "truth"', tableHash, time.slice(0, 10), 'For a methods section'])
    expect(textOf(page)).toContain(fact);
  expect(page).toContain('<polygon');
  expect(page).not.toMatch(/NaN|undefined|Infinity|src=|href=|url\(|<script/);
  const { status, stdout } = run(textsOf(page, 'pre')[0].replace('fewlabel ', ''));
  expect([status, stdout]).toEqual([0, expect.stringContaining(tableHash)]);

  const rule = name === 'ask' || options.rule ? JSON.parse(read('rule.json')) : undefined;
  const own = await report(await readRows('in.csv'), { journal: (await openJournal('j.jsonl')).journal, rule });
  expect(textsOf(own, 'h1, td, blockquote')).toEqual(textsOf(page, 'h1, td, blockquote'));
});

test("a report's command checks its own claim, after another job has used the journal", async () => {
  const { job, read, run } = jobspace(FILES);
  const { certificate } = await job('audit', { ...ASKED, guess: 'guess', accuracy: 0.7 });
  const page = read('r.html');
  expect(textOf(page)).toContain(`right class to about ${Math.round(100 * certificate.claims[0].estimate)}% (`);
  await job('label', { ...LEARNED, guess: 'guess', accuracy: 0.95, budget: 600, out: 'out.csv', report: undefined });
  const { status, stdout } = run(textsOf(page, 'pre')[0].replace('fewlabel ', ''));
  expect([status, stdout]).toEqual([0, expect.stringContaining('The guesses give the right class to at least 70%')]);
  expect(run('verify j.jsonl in.csv').stdout).toContain('What the job audit found on this table. Give --claim 1');
});

test.each([
  ['audit', { ...ASKED, rule: 'old.json', accuracy: 0.95 }, 'was missed'],
  ['ask', { ...LEARNED, accuracy: 0.99, budget: 400 }, 'was not shown to be met'],
  ['ask', { ...LEARNED, budget: 10 }, 'nothing is claimed'],
  ['label', { ...LEARNED, accuracy: 0.99, budget: 60, out: 'out.csv' }, 'was not shown to be met'],
  ['count', { ...LEARNED, budget: 0 }, 'nothing is claimed'],
  ['diff', { ...ASKED, old: 'rule.json', new: 'rule.json' }, 'nothing is claimed'],
])('%s with %j has no certificate, and its report says so', async (name, options, headline) => {
  const { job, read } = jobspace(FILES);
  await job(name, options);
  expect(textsOf(read('r.html'), '.standing, h1')).toEqual([
    expect.stringMatching(/^Not certified/),
    expect.stringContaining(headline),
  ]);
  expect(read('r.html')).not.toMatch(/NaN|undefined|Infinity/);
});

test("an unfinished audit's report is the same whatever the answers were", async () => {
  const pages = [];
  for (const answerer of [(row) => row.truth, () => 'no']) {
    const journal = [];
    const interview = createAudit(RULE, ROWS, { onRecord: (record) => void journal.push(record) });
    await answerUntil(interview, answerer, ({ asked }) => asked === 20);
    pages.push(await report(ROWS, { journal, rule: RULE, reportRows: true }));
    await expect(report(ROWS.slice(1), { journal })).rejects.toThrow('not the one that was audited');
  }
  expect(pages[0]).toBe(pages[1]);
  expect(pages[0]).toContain('unfinished');
});

test('the counts of a mended table are those of the file, and weighted draws are not given as rates', async () => {
  const { job, read } = jobspace(FILES);
  const { certificate } = await job('label', {
    ...ASKED,
    guess: 'guess',
    score: 'score',
    accuracy: 0.95,
    out: 'out.csv',
  });
  const [rows, text] = [parseCsv(read('out.csv')), textOf(read('r.html'))];
  const yes = rows.filter(({ prediction }) => prediction === 'yes');
  expect(textsOf(read('r.html'), 'tr')).toContain(
    `yes${yes.length}${yes.filter((row) => row.labelled_by === 'source').length}`,
  );
  expect(text).toContain(`differs from the guess in ${rows.filter((row) => row.guess !== row.prediction).length} rows`);
  expect([certificate.isWeighted, text]).toEqual([true, expect.stringContaining('these counts are not rates')]);
});

test("rows' contents, the rule and the command stay out of a report, and only the first two can be asked for", async () => {
  const rows = tickets(300).map((row, at) => ({
    ...row,
    topic: at % 9 ? row.topic : 'login',
    message: `${row.message} zzprivate`,
  }));
  const classes = [
    { name: 'billing', start: 0, tokens: [{ text: 'invoice', points: 3 }] },
    { name: 'login', start: 1, tokens: [] },
  ];
  const { job, read } = jobspace({
    'in.csv': rows,
    'rule.json': {
      format: 1,
      kind: 'tokens',
      tokeniser: 1,
      combine: 'sum',
      text: ['message'],
      categories: [],
      classes,
    },
  });
  const options = {
    file: 'in.csv',
    rule: 'rule.json',
    answersCmd: 'KEY=hunter2; echo billing',
    budget: 12,
    report: 'r.html',
  };
  await job('audit', options);
  expect(read('r.html')).not.toMatch(/zzprivate|invoice|hunter2/);
  await job('audit', { ...options, reportRows: true });
  expect(new Set(read('r.html').match(/zzprivate|invoice|hunter2/g))).toEqual(new Set(['zzprivate', 'invoice']));
  await expect(job('audit', { ...options, report: undefined, reportRows: true })).rejects.toThrow('is for a report');
});

test.runIf(hasBrowser)('with 77 classes and hostile names, a report fits a phone and axe finds nothing', async () => {
  const hostile = [
    '<script>alert(1)</script>',
    '"><img src=x>',
    '__proto__',
    'W'.repeat(300),
    '\u202eevil',
    '</style>&amp;',
  ];
  const names = [...hostile, ...Array.from({ length: 71 }, (_, at) => `intent_${at}`)];
  const rows = ROWS.map(({ id }) => ({ id, truth: names[id % 77], guess: names[(id % 7 ? id : id + 1) % 77] }));
  const [{ job, read }, browser] = [jobspace({ 'in.csv': rows }), await launchBrowser()];
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 320, height: 640 } });
  for (const [name, options] of [
    ['audit', { guess: 'guess', reportRows: true }],
    ['count', {}],
  ]) {
    await job(name, { ...ASKED, ...options, question: hostile.join(), budget: 150 });
    await page.setContent(read('r.html'));
    await page.evaluate(readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'));
    expect((await page.evaluate('axe.run()')).violations.map(({ id }) => id)).toEqual([]);
    expect(
      await page.evaluate('[document.documentElement.scrollWidth, document.querySelectorAll("script, img").length]'),
    ).toEqual([320, 0]);
    expect(await page.innerText('table')).toContain(hostile[0]);
  }
});
