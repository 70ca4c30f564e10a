// What the page records, and what it says has happened.

import { mkdirSync, rmSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { listings, pairs, tickets } from '../../examples/tables.mjs';
import { jobspace, scoredRows } from '../support/jobs.ts';
import { hasBrowser, PATIENCE, useBrowser } from '../support/page.ts';
import { served } from '../support/served.ts';

const TOPICS = ['billing', 'delivery', 'login'];
const ROWS = tickets(150);
const ASK = { file: 'in.csv', text: 'message', show: ['message'], classes: TOPICS };
const SCORED = { file: 'in.csv', score: 'similarity', show: ['id', 'similarity'], classes: ['different', 'match'] };
const topicOf = (index) => ROWS[index].topic;
const after = (count) => (state) => state.asked === count;

describe.runIf(hasBrowser)('in a browser', () => {
  const open = useBrowser();
  const labelsIn = (space) => space.answers().map(({ label }) => label);

  test('a double click and a key before the row was seen each make one change, and say so, and Redo restores it', async () => {
    const space = jobspace({ 'in.csv': ROWS });
    const server = await served('ask', ASK);
    await server.send({ action: 'teach', token: 'refund', label: 'billing' });
    await server.send({ action: 'teach', token: 'parcel', label: 'delivery' });
    const { page, shows } = await open(server.address);
    let time = 10_000;
    const at = (gap) => {
      time += gap;
      return page.evaluate(`window.fixedTime = ${time}`);
    };
    async function twice(act, confirmation, second, gap = 250) {
      await at(5000).then(act);
      await shows(confirmation);
      await at(gap).then(second);
    }
    async function doubleClick(locator, confirmation) {
      const { x, y } = await locator.first().boundingBox();
      await page.mouse.move(x + 20, y + 10);
      const click = (clickCount) => () => page.mouse.down({ clickCount }).then(() => page.mouse.up({ clickCount }));
      await twice(click(1), confirmation, click(2));
      await shows('counted once');
    }
    await doubleClick(page.locator('.choice'), 'Saved: billing');
    await page.keyboard.press('Space');
    await twice(
      () => page.keyboard.press('3'),
      'Saved: login',
      () => page.keyboard.press('1'),
      100,
    );
    await shows('billing was not used');
    await doubleClick(page.getByRole('button', { name: 'Undo' }), 'Took back the answer login');
    await page.keyboard.press('y');
    await shows('Put back the answer login');
    await doubleClick(page.getByTitle('Forget this hint'), 'Forgot refund');
    const { asked, hints } = await server.get('state');
    expect([asked, hints.length, labelsIn(space)]).toEqual([2, 1, ['billing', 'login', 'login']]);
  });

  test('with many classes the likeliest come first, typing searches, and number keys choose among the likeliest', async () => {
    const others = ['unknown', 'sales', 'press', 'jobs', 'legal', 'safety', 'other'];
    const space = jobspace({
      'in.csv': ROWS,
      'classes.csv': [...TOPICS, ...others].map((name) => ({ name, description: `About ${name}.` })),
    });
    const server = await served('ask', { ...ASK, classes: undefined, classesFile: 'classes.csv' });
    const { question } = await server.answerUntil(topicOf, after(12));
    const { page, press, read, shows } = await open(server.address);
    const truth = topicOf(question.index);
    expect(await page.locator('.suggestions .choice').first().innerText()).toMatch(
      new RegExp(`${truth}.*About ${truth}`, 's'),
    );
    await press('Enter');
    await page.keyboard.type('us');
    expect(await page.inputValue('.class-list input')).toBe('us');
    await page.keyboard.press('Escape');
    expect(await page.inputValue('.class-list input')).toBe('');
    await read();
    await page.keyboard.type('unk\n');
    await shows('Saved: unknown');
    const second = await page.locator('.suggestions .choice bdi').nth(1).innerText();
    await press('2');
    await press('Control+Enter');
    await press('Control+z');
    expect(labelsIn(space).slice(12)).toEqual([truth, 'unknown', second, null]);
    expect((await server.get('state')).asked).toBe(15);
  });

  test('after a restart without classes the keys hold, and Undo takes back a renaming with its pin', async () => {
    const space = jobspace({ 'in.csv': ROWS });
    const first = await served('ask', { ...ASK, classes: ['login', 'delivery', 'billing'] });
    await first.answerUntil(topicOf, after(6));
    await first.send({ action: 'pin', token: 'refund', label: 'billing', points: 9 });
    await first.send({ action: 'rename', from: 'billing', to: 'money' });
    await first.close();
    const second = await served('ask', { ...ASK, classes: undefined });
    const { page, read, shows } = await open(second.address);
    expect(await page.locator('.choice').allInnerTexts()).toEqual(['1 login', '2 delivery', '3 money']);
    await page.keyboard.press('u');
    await shows('Took back the renaming of billing to money');
    expect(JSON.parse(space.read('rule.json')).classes.find(({ name }) => name === 'billing').tokens[0].pinned).toBe(
      true,
    );
    await read();
    await page.keyboard.press('u');
    await shows('Took back the change to refund');
    expect(() => space.read('rule.edited.json')).toThrow('ENOENT');
  });

  test('the doubts stay listed while others are corrected, and Keep outlasts a restart', async () => {
    jobspace({ 'in.csv': ROWS });
    const first = await served('ask', ASK);
    const slips = [];
    const withSlips = (index, { asked }) =>
      [9, 21, 33].includes(asked) && slips.push(index)
        ? TOPICS.find((name) => name !== topicOf(index))
        : topicOf(index);
    await first.answerUntil(withSlips, after(40));
    const listed = async (server) => (await server.get('preview')).openDoubts.map(({ index }) => index);
    const before = await listed(first);
    expect(before.slice(0, 3).sort()).toEqual(slips.sort());
    const { page, row, read, shows } = await open(first.address);
    const asked = await row();
    await page.keyboard.press('d');
    await page.getByText('Change to').first().click();
    await shows(`Doubts (${before.length - 1})`);
    await read();
    await page.getByRole('button', { name: 'Keep' }).first().click();
    await shows(`Row ${before[1] + 1} stays`);
    expect([(await listed(first)).slice(0, before.length - 2), await row()]).toEqual([before.slice(2), asked]);
    await first.close();
    const later = await listed(await served('ask', ASK));
    expect([later.includes(before[1]), later.includes(before[2])]).toEqual([false, true]);
  });

  test('a table that cannot be written is not called saved, and a missed target is not called done', async () => {
    const rows = pairs(8);
    jobspace({
      'in.csv': rows,
      'noisy.csv': scoredRows(200, { flipped: 0.4 }),
      'given.json': { format: 1, kind: 'cutoff', column: 'score', cutoff: 0.5, above: 'yes', below: 'no' },
    });
    const labelling = await served('label', { ...SCORED, accuracy: 0.9, out: 'out.csv' });
    mkdirSync('out.csv');
    await labelling.answerUntil(
      (index) => rows[index].verdict,
      () => false,
    );
    const { page, shows } = await open(labelling.address);
    await shows('The result is not saved. Cannot write out.csv');
    expect(await page.innerText('body')).not.toMatch(/is saved|Certified ·/);
    rmSync('out.csv', { recursive: true });
    await page.getByText('Finish', { exact: true }).click();
    await shows('the table is saved in out.csv');

    const audit = await served('audit', { rule: 'given.json', file: 'noisy.csv', accuracy: 0.95 });
    const truths = scoredRows(200, { flipped: 0.4 });
    await audit.answerUntil(
      (index) => truths[index].truth,
      () => false,
    );
    const other = await open(audit.address);
    await other.shows('Not certified ·');
    expect(await other.page.locator('.ending.short').count()).toBe(1);
  });

  test('a rule on numbers shows its card and its estimate, names its cells, and offers no words to teach', async () => {
    const rows = listings(300);
    jobspace({ 'in.csv': rows });
    const options = {
      file: 'in.csv',
      numbers: ['title_words', 'price_gap'],
      show: ['title_words', 'price_gap'],
      classes: SCORED.classes,
    };
    const first = await served('ask', options);
    await first.answerUntil((index) => rows[index].verdict, after(40));
    await first.close();
    const { page, shows } = await open((await served('ask', options)).address);
    await shows('Learned from 40 labels');
    expect(await page.innerText('.points')).toMatch(/title_words\s+(?:under )?[\d.]+.*(?:match|different) \+\d/s);
    expect(await page.innerText('.estimate')).toMatch(/About \d+% right on new rows \(\d+% to \d+%\)/);
    expect(await page.locator('aside input, .token bdi').count()).toBe(0);
    await page.keyboard.press('a');
    await shows('title_words: 0.');
  });

  test('a precision target shows what is earned and what more would buy, the same after a restart, and Finish says what it leaves', async () => {
    const rows = pairs(1500);
    jobspace({ 'in.csv': rows });
    const [options, verdictOf] = [{ ...SCORED, precision: 0.8, positive: 'match' }, (index) => rows[index].verdict];
    const first = await served('ask', options);
    expect((await first.get('state')).target.outlook).toMatch(/audit of at least \d+ answers/);
    const auditing = await first.answerUntil(verdictOf, ({ target }) => target.drawn === 5);
    const undone = await first.send({ action: 'undo' });
    expect([undone.refusal, undone.state.alert]).toEqual([undefined, undefined]);
    await first.send({ action: 'redo' });
    const [tab, other] = [await open(first.address), await open(first.address)];
    await tab.page.getByText('Finish', { exact: true }).click();
    expect(await tab.page.innerText('dialog')).toContain('Stopping now gives no certificate');
    await tab.page.getByText('Finish now').press('Enter');
    for (const { shows } of [tab, other]) await shows('The audit is unfinished, so it has no certificate');
    await first.close();

    const second = await served('ask', options);
    await second.send({ action: 'go-on' });
    expect((await second.get('state')).target).toEqual(auditing.target);
    await second.answerUntil(verdictOf, ({ target }) => target.ifStopped.includes('certifies'));
    const { page } = await open(second.address);
    expect(await page.innerText('.target')).toMatch(
      /certifies precision.*calls \d+ rows positive.*Up to \d+ more answers may find a better rule/s,
    );
  });

  test('classes 0 and 1 have their own keys, in the dialog too, and labelling a found row leaves the question open', async () => {
    const space = jobspace({ 'in.csv': scoredRows(100) });
    const server = await served('ask', { file: 'in.csv', score: 'score', classes: ['0', '1'] });
    const scores = scoredRows(100).map(({ score }) => score);
    await server.answerUntil((index) => String(Number(scores[index] > 0.5)), after(8));
    const { page, row, read, press, shows } = await open(server.address);
    expect(await page.locator('.choice').allInnerTexts()).toEqual(['0 0', '1 1']);
    await vi.waitFor(async () => expect(await page.textContent('.cut-value')).toMatch(/^cut-off 0\.\d/), PATIENCE);
    await press('0');
    const asked = await row();
    await page.keyboard.press('f');
    await page.getByLabel('Words to find').fill('yes');
    await page.getByText('Label…').last().press('Enter');
    await read();
    await page.keyboard.press('1');
    await shows('is now 1');
    expect([labelsIn(space).slice(8), await row()]).toEqual([['0', '1'], asked]);
  });

  test('while earlier answers are being learned it says so, and a long token is clipped', async () => {
    const word = 'x'.repeat(150);
    jobspace({
      'in.csv': ROWS.map((row) => ({ ...row, message: `${row.message} ${row.topic === 'login' ? word : ''}` })),
    });
    const server = await served('ask', ASK);
    await server.answerUntil(topicOf, after(6));
    await server.send({ action: 'pin', token: word, label: 'login', points: 5 });
    const { page, shows } = await open(server.address);
    expect((await page.locator('.token', { hasText: word }).boundingBox()).width).toBeLessThan(350);
    await page.route('**/preview', () => {});
    await page.reload();
    await shows('Learning from 6 labels');
  });

  test("a report's tables fit a phone, and its settings are explained", async () => {
    const { reproductionPage } = await import('../../src/app/report/reproduction.ts');
    const { DISJUNCTION_EXPERIMENTS } = await import('../../src/papers/disjunctions/experiments.ts');
    jobspace({ 'in.csv': ROWS });
    const { page } = await open((await served('ask', ASK)).address, { width: 360, height: 640 }, { bypassCSP: true });
    await page.setContent(await reproductionPage([{ title: 'Theorems', ...DISJUNCTION_EXPERIMENTS[0].run(0) }], 0));
    expect(await page.innerText('body')).toContain('A has 4 groups');
    expect(await page.evaluate(() => document.querySelector('.wide').scrollWidth)).toBeLessThanOrEqual(360 - 32);
  });
});

test('an audit row gets no suggestion, however many classes there are', async () => {
  jobspace({ 'in.csv': tickets(400) });
  const rows = tickets(400);
  const server = await served('ask', { ...ASK, classes: [...TOPICS, ...'abcdefg'], accuracy: 0.8 });
  const seen = { true: new Set(), false: new Set() };
  await server.answerUntil(
    (index, { isAuditing, suggestions }) => seen[isAuditing].add(suggestions.length) && rows[index].topic,
    ({ target }) => target.drawn === 3,
  );
  expect([[...seen.true], seen.false.has(3)]).toEqual([[0], true]);
});
