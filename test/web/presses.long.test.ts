// Every deliberate press has its effect, on the row that is on the screen.

import { describe, expect, test, vi } from 'vitest';
import { listings, pairs, tickets } from '../../examples/tables.mjs';
import { jobspace } from '../support/jobs.ts';
import { hasBrowser, holdChange, PATIENCE, serve, unpressable, useBrowser } from '../support/page.ts';
import { served } from '../support/served.ts';
import { atTerminal, hasScript } from '../support/terminal.ts';
import { workspace } from '../support/workspace.ts';

const TOPICS = ['billing', 'delivery', 'login'];
const ROWS = tickets(200);
const OTHERS = ['sales', 'press', 'jobs', 'legal', 'safety', 'partners', 'cards', 'other'];
const described = (names) =>
  names.map((name) => ({
    name,
    description:
      name === 'cards'
        ? 'Payments that fail 3D Secure.'
        : `Anything that a customer writes about ${name}, at any length.`,
  }));
const ASK = { file: 'in.csv', text: 'message', show: ['message'], classesFile: 'classes.csv' };
const topicOf = (index) => ROWS[index].topic;
const after = (count) => (state) => state.asked === count;

describe.runIf(hasBrowser)('in a browser', () => {
  const open = useBrowser();
  async function start(classes, answers = 0, ...device) {
    const space = jobspace({ 'in.csv': ROWS, 'classes.csv': described(classes) });
    const server = await served('ask', ASK);
    await server.answerUntil(topicOf, after(answers));
    const labels = () =>
      space
        .answers()
        .map(({ label }) => label)
        .slice(answers);
    return { space, server, labels, ...(await open(server.address, ...device)) };
  }

  test.each([
    [500, 600],
    [360, 640],
    [390, 720],
  ])(
    'at %i by %i the last of seven described classes and Skip are saved, with the row in view',
    async (width, height) => {
      const { page, read, shows, labels } = await start([...TOPICS, ...OTHERS.slice(0, 4)], 6, { width, height });
      for (const [button, done] of [
        [page.locator('.choice').last(), 'Saved: legal'],
        [page.getByRole('button', { name: 'Skip' }), 'Skipped'],
      ]) {
        await read();
        await button.click();
        await shows(done);
        for (const part of ['[data-row]', '.notice']) {
          const box = await page.locator(part).boundingBox();
          expect(box.y >= 0 && box.y + box.height <= height).toBe(true);
        }
      }
      expect(labels()).toEqual(['legal', null]);
      for (const tab of await page.locator('nav button').all()) {
        await tab.click();
        expect(await unpressable(page)).toEqual([]);
      }
    },
  );

  test.each([
    { action: 'teach', token: 'parcel', label: 'login' },
    { action: 'pin', token: 'refund', label: 'login', points: 40 },
    { action: 'label', label: 'other' },
  ])('after $action, an undo shows the row that it took back', async (change) => {
    const { server, page, press, row } = await start(TOPICS, 14);
    await server.send({ index: (await server.get('history')).rows[3].index, ...change });
    await page.reload();
    await page.waitForSelector('[data-row]');
    const asked = await row();
    await press('1');
    await press('u');
    expect(await row()).toBe(asked);
  });

  test('among many classes, keys act on what is on the screen', async () => {
    const { page, press, read, shows, labels } = await start([...TOPICS, ...OTHERS], 12);
    const suggested = (at) => page.locator('.suggestions .choice bdi').nth(at).innerText();
    const expected = [null];
    await page.keyboard.type('leg');
    await press('Control+Enter');
    expect(await page.inputValue('.class-list input')).toBe('');

    expect(await page.locator('.suggestions .choice').first().innerText()).toMatch(/^1 /);
    expected.push(await suggested(1));
    await press('2');
    await read();
    await page.keyboard.type('3d sec\n');
    await shows('Saved: cards');
    expected.push('cards', await suggested(1));

    for (const key of ['a', 'b', 'Backspace', 'Backspace', 'ArrowDown']) await page.keyboard.press(key);
    await press('Enter');
    expect(labels()).toEqual(expected);
  });

  test('the survivor of a merge keeps its own description', async () => {
    const { page, shows } = await start(TOPICS, 6);
    await page.keyboard.press('c');
    await page.getByLabel('The name of login').fill('billing');
    await page.keyboard.press('Enter');
    await shows('Merged');
    expect(await page.locator('.choice').first().innerText()).toContain('about billing');
  });

  test('a search and a correction that are made while a save is pending are kept, and an early answer is refused aloud', async () => {
    const { page, read, shows, labels, server } = await start([...TOPICS, ...OTHERS], 12);
    await page.getByRole('button', { name: 'Answers' }).click();
    const [release, [{ index }]] = [await holdChange(page), (await server.get('history')).rows];
    await read();
    await page.getByRole('button', { name: 'Skip' }).click();
    await shows('Saving…');
    await page.getByTitle(`Label row ${index + 1}`, { exact: true }).click();
    await page.keyboard.type('sales\n');
    await page.locator('main .class-list input').pressSequentially('leg\n');
    await shows('legal was not used');
    release();
    await shows('is now sales');
    await shows('legal was not used');
    await read();
    await page.keyboard.type('al\n');
    await shows('Saved: legal');
    expect(labels()).toEqual([null, 'sales', 'legal']);
  });

  test('a key that is pressed again and again counts each time', async () => {
    const { page, shows, server } = await start(TOPICS);
    for (let count = 1; count <= 8; count++) {
      await page.evaluate(`window.fixedTime = ${10_000 + 500 * count}`);
      await page.keyboard.press('1');
      await shows(`· ${count} answer`);
    }
    const release = await holdChange(page);
    for (let count = 0; count < 4; count++) await page.keyboard.press('u', { delay: 20 });
    release();
    await shows('· 4 answers');
    expect((await server.get('state')).asked).toBe(4);
  });

  test('a class that is added at the top of the file moves no key, and a new order does', async () => {
    const { space, server } = await start(TOPICS, 3);
    await server.close();
    for (const [classes, keys] of [
      [
        ['sales', ...TOPICS],
        [...TOPICS, 'sales'],
      ],
      [
        ['sales', ...TOPICS],
        [...TOPICS, 'sales'],
      ],
      [['login', 'sales', 'billing', 'delivery']],
    ]) {
      space.write('classes.csv', described(classes));
      const again = await served('ask', ASK);
      const { page, press } = await open(again.address);
      expect(await page.locator('.choice bdi').allInnerTexts()).toEqual(keys ?? classes);
      await press('1');
      await again.close();
    }
  });

  test("the banner's Undo takes back the correction that withdrew a certificate, and not the answers since", async () => {
    const rows = pairs(600);
    const rule = { format: 1, kind: 'cutoff', column: 'similarity', cutoff: 0.77, above: 'match', below: 'different' };
    const space = jobspace({ 'in.csv': rows, 'rule.json': rule });
    const server = await served('audit', { rule: 'rule.json', file: 'in.csv', accuracy: 0.7 });
    const { index } = (await server.get('state')).question;
    const verdictOf = (row) => rows[row].verdict;
    await server.answerUntil(verdictOf, () => false);
    await server.send({ action: 'label', index, label: 'neither' });
    let more = 0;
    await server.answerUntil(verdictOf, () => more++ === 2);
    const before = (await server.get('history')).rows;
    const { page, shows } = await open(server.address);
    await page.getByRole('button', { name: 'Undo the correction' }).click();
    await shows('Certified: accuracy');
    expect((await server.get('history')).rows).toEqual(
      before.map((row) => ({ ...row, cells: expect.anything(), label: verdictOf(row.index) })),
    );
    expect([more, JSON.parse(space.read('rule.json')).certificate.verdict]).toEqual([3, 'met']);
  });

  test('a row of many columns fills the height of a desktop, with the columns that are read in view', async () => {
    const others = Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`note_${at}`, 'x']));
    jobspace({ 'in.csv': listings(100).map((row) => ({ ...others, ...row })) });
    const server = await served('ask', { file: 'in.csv', numbers: ['price_gap'], classes: ['a', 'b'] });
    const { page } = await open(server.address, { width: 1400, height: 1000 });
    const [box, read, skip] = await Promise.all(
      ['.question', 'dt:text("price_gap")', 'button:has-text("Skip")'].map((part) => page.locator(part).boundingBox()),
    );
    expect([box.height > 600, read.y < box.y + 100, skip.y + skip.height < 1000]).toEqual([true, true, true]);
  });

  test('a run whose journal another has written to says that its answer is saved, and ends', async () => {
    const space = workspace({ 'in.csv': ROWS });
    const command = `ask in.csv --text message --classes ${TOPICS} --web`;
    space.succeed('ask in.csv --text message --answers-from topic --budget 1');
    const first = await serve(space, command);
    const [one] = [await open(first.address)];
    await one.press('1');
    const other = await open((await serve(space, command)).address);
    await other.press('2');
    await one.read();
    await one.page.keyboard.press('3');
    await one.shows('Its last answer is saved');
    expect((await first.ended).status).toBe(2);
    expect(
      space
        .answers()
        .map(({ label }) => label)
        .slice(1),
    ).toEqual(TOPICS);
  });

  test('a phrase is found, blank lines hide no row, a name keeps its direction, and chips are explained', async () => {
    const rows = ROWS.map((row, at) => ({
      message: `${'\n'.repeat(30)}${at === 7 ? 'late  parcel again' : at === 8 ? 'parcel late' : row.message}`,
    }));
    jobspace({ 'in.csv': rows });
    const server = await served('ask', { file: 'in.csv', text: 'message' });
    await server.answerUntil((index) => (topicOf(index) === 'login' ? 'دخول' : 'other'), after(12));
    const { page, shows } = await open(server.address);
    expect((await page.locator('.featured').boundingBox()).height).toBeLessThan(100);
    await shows('adds its points');
    expect(await page.locator('.token').first().innerText()).toMatch(/\+\d+ \d+ rows?/);
    const heading = page.locator('[aria-label="Tokens of دخول"] h2');
    const [name, count] = await Promise.all(['bdi', '.quiet'].map((part) => heading.locator(part).boundingBox()));
    expect(name.x + name.width).toBeLessThanOrEqual(count.x);
    await page.keyboard.press('f');
    await page.getByLabel('Words to find').fill('"late parcel"');
    await shows('1 row found');
  });

  test('a count shows its shares as it goes, and a model shows what its numbers count for', async () => {
    const rows = listings(300);
    jobspace({ 'in.csv': rows });
    const options = { file: 'in.csv', numbers: ['title_words', 'price_gap'] };
    const counting = await served('count', { ...options, budget: 100 });
    const { target } = await counting.answerUntil(
      (index) => rows[index].verdict,
      (state) => state.target.drawn === 30,
    );
    const { page } = await open(counting.address, { width: 360, height: 640 });
    expect(await page.innerText('.chart')).toMatch(
      new RegExp(`${target.shares[0].class}\\s+${Math.round(100 * target.shares[0].estimate)}%`),
    );
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    const learning = await served('ask', { ...options, form: 'model' });
    await learning.answerUntil((index) => rows[index].verdict, after(30));
    const other = await open(learning.address);
    await vi.waitFor(
      async () => expect(await other.page.innerText('aside')).toMatch(/each number counts.*price_gap\s+[\d.]+%/s),
      PATIENCE,
    );
  });
});

test.runIf(hasScript)(
  'of two terminals on one journal, the second to answer says that its answer is saved, and ends',
  async () => {
    const { folder, answers } = workspace({ 'in.csv': ROWS });
    const command = `ask in.csv --text message --classes ${TOPICS}`;
    const first = atTerminal(folder, command);
    await first.press('', '[1] billing');
    await first.press('1', 'Saved: billing');
    const second = atTerminal(folder, command);
    await second.press('', '[1] billing');
    await second.press('2', 'Saved: delivery');
    await first.press('3', 'Its last answer is saved');
    expect([await first.ended, answers().map(({ label }) => label)]).toEqual([2, TOPICS]);
  },
);
