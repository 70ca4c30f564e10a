import { describe, expect, test } from 'vitest';
import { shopLists } from '../../examples/tables.mjs';
import { hasBrowser, serve, showAll, useBrowser } from '../support/page.ts';
import { atTerminal, hasScript } from '../support/terminal.ts';
import { parseCsv, workspace } from '../support/workspace.ts';

const { customers, accounts, pairs } = shopLists(120);
const marked = customers.map((row) => ({ ...row, note: '<img src=x> \u001b]0;title\u0007' }));
const FILES = { 'a.csv': marked, 'b.csv': accounts, 'true.csv': pairs };
const COMMAND = 'match a.csv b.csv --id id --out out.csv';
const partnerOf = (id) => accounts.find((row) => row.id === pairs.find(({ left }) => left === id)?.right);

/** A workspace whose journal has the questions about pairs behind it, so that a run with a target begins with a review. */
function afterPairs() {
  const space = workspace(FILES);
  space.succeed(`${COMMAND} --answers-file true.csv --budget 30`);
  return space;
}

describe.runIf(hasBrowser)('in a browser', () => {
  const open = useBrowser();

  test('a person judges pairs, undoes one and corrects another, and the answers are obeyed', async () => {
    const space = workspace(FILES);
    const server = await serve(space, `${COMMAND} --web --budget 3`);
    const { page, press, shows, read } = await open(server.address);
    const idsShown = async () =>
      (await page.locator('main thead th').allInnerTexts()).map((name) => name.split(' ')[1]);
    const first = await idsShown();
    expect(await page.locator('.pair mark').count()).toBeGreaterThan(0);
    expect(await page.locator('img').count()).toBe(0);
    await press('2');
    await press('u');
    expect(await idsShown()).toEqual(first);
    for (const key of ['2', 's', '2']) await press(key);
    await shows('The budget is spent');
    const isWritten = () =>
      parseCsv(space.read('out.csv')).find(({ left, right }) => `${[left, right]}` === `${first}`);
    expect(isWritten()).toBeUndefined();
    await read();
    await page.locator('.rows button').last().click();
    await page.waitForSelector('dialog .pair');
    await read();
    await page.locator('dialog').getByText('Same', { exact: true }).click();
    await shows('Corrected: same');
    expect(isWritten()).toMatchObject({ labelled_by: 'source', probability: '1' });
  });

  test('a person reviews records, finds one by searching, and gets a certificate', async () => {
    const space = afterPairs();
    const server = await serve(space, `${COMMAND} --web --recall 0.7 --recheck 0`);
    const { page, row, press, shows, read } = await open(server.address, { width: 360, height: 640 });
    for (let isFirst = true; (await row()) !== undefined; isFirst = false) {
      const partner = partnerOf(/C\d+/.exec(await page.innerText('.review h2'))[0]);
      expect(await page.innerText('main')).not.toMatch(/probab|predict/i);
      expect(await page.locator('.candidates :checked').count()).toBe(0);
      if (isFirst) {
        const listed = await page.locator('.candidates li').count();
        await page.getByLabel('Words to find').fill('joinery');
        await page.keyboard.press('Enter');
        await shows('more at the end');
        expect(await page.locator('.candidates li').count()).toBeGreaterThan(listed);
      }
      await read();
      if (partner) await page.locator('.candidates li', { hasText: partner.address }).first().locator('input').check();
      await page.waitForSelector('.review[aria-busy="false"]');
      await showAll(page);
      await press('Enter');
    }
    await shows('what it searched for');
    const href = await page.getByRole('link', { name: 'The report' }).evaluate((link) => link.href);
    expect(await (await page.request.get(href)).text()).toContain('--pairs out.csv --id id --claim 1');
    await page.getByText('Finish', { exact: true }).press('Enter');
    expect(await server.ended).toMatchObject({ status: 0, stdout: expect.stringContaining('Certified') });
    expect(space.json('verify out.labels.jsonl a.csv b.csv --pairs out.csv --id id')).toMatchObject({
      follows: true,
      notChecked: [],
    });
  });

  test('a review is not saved until each of its candidates has been in view', async () => {
    const server = await serve(afterPairs(), `${COMMAND} --web --recall 0.7`);
    const { page, row, press, read, shows } = await open(server.address, { width: 1280, height: 500 });
    const cutOff = () =>
      page.locator('.candidates').evaluate((list) => {
        const edge = list.getBoundingClientRect().bottom;
        return [...list.querySelectorAll('.fields')].filter((cells) => cells.getBoundingClientRect().bottom > edge + 4)
          .length;
      });
    const [first, hidden] = [await row(), await cutOff()];
    expect(hidden).toBeGreaterThan(0);
    await shows(`Show the ${hidden} more below`);
    expect(await page.innerText('main')).not.toContain('None is the same');
    await read();
    await showAll(page);
    expect([await row(), await cutOff()]).toEqual([first, 0]);
    await shows('None is the same');
    await press('Enter');
  });

  test('the result counts each record once in its connected group, and gives its row in its own file', async () => {
    // Each of the first customers gets a twin and further accounts, so several pairs share their records.
    const copies = (rows, count) => rows.slice(0, count).map((one) => ({ ...one, id: `${one.id}x${count}` }));
    const partners = customers.slice(0, 12).flatMap(({ id }) => partnerOf(id) ?? []);
    const tables = {
      left: [...copies(customers, 8), ...customers],
      right: [...accounts, ...copies(partners, 4), ...copies(partners, 2)],
    };
    const truth = tables.left.flatMap(({ id: left }) =>
      tables.right
        .filter(({ id }) => id.split('x')[0] === partnerOf(left.split('x')[0])?.id)
        .map(({ id: right }) => ({ left, right })),
    );
    const space = workspace({ 'a.csv': tables.left, 'b.csv': tables.right, 'true.csv': truth });
    space.succeed(`${COMMAND} --answers-file true.csv --recall 0.99`);
    const { page, shows } = await open((await serve(space, `${COMMAND} --web --budget 0`)).address);
    await shows('1 to 25 of');

    let groups = [];
    for (const { left, right } of parseCsv(space.read('out.csv'))) {
      const touched = groups.filter((group) => group.includes(left) || group.includes(right));
      groups = [...groups.filter((group) => !touched.includes(group)), [...new Set([left, right, ...touched.flat()])]];
    }
    const sizes = [...new Set(groups.map(({ length }) => length))];
    expect(Math.max(...sizes)).toBeGreaterThan(4);
    const counts = sizes.map(
      (size) => `groups of ${size} (${size * groups.filter(({ length }) => length === size).length})`,
    );
    expect((await page.locator('.browser option').allInnerTexts()).sort()).toEqual(['All', ...counts].sort());
    await shows(`1 to 25 of ${groups.flat().length}`);

    const lines = await page
      .locator('.browser tbody tr')
      .evaluateAll((rows) =>
        rows.map((line) => [line.cells[0].textContent, line.querySelector('[data-column="id"]').textContent]),
      );
    const places = Object.entries(tables).flatMap(([side, rows]) =>
      rows.map(({ id }, at) => [`${side} ${at + 1}`, id]),
    );
    expect(lines).toHaveLength(25);
    expect(places).toEqual(expect.arrayContaining(lines));
  });
});

test.runIf(hasScript)(
  'at the terminal, a person judges a pair, and ticks, searches and undoes in a review',
  async () => {
    const first = workspace(FILES);
    const pair = atTerminal(first.folder, COMMAND);
    await pair.press('', 'Are these the same?');
    await pair.press('y', 'Saved: same');
    await pair.press('n', 'Saved: different');
    await pair.press('q', 'That took 2 answers');
    expect(pair.screen()).not.toContain('\u001b]0;');

    const second = afterPairs();
    const review = atTerminal(second.folder, `${COMMAND} --recall 0.7`);
    await review.press('', 'Tick every candidate');
    await review.press(' ', 'save 1 match');
    await review.press('/zzzz\r', 'No record has those words');
    await review.press('\u001b[B ', 'save 2 matches');
    await review.press('\r', 'Saved: 2 matches');
    await review.press('u', 'Took back');
    await review.press('\r', 'Saved: no match');
    await review.press('q', 'Not certified');
    expect(await review.ended).toBe(3);
    const labels = second
      .answers('out.labels.jsonl')
      .slice(30)
      .map(({ label }) => label.split(' ').length - 1);
    expect(labels).toEqual([2, 0]);
  },
);
