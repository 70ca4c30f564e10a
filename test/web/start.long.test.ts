// From `fewlabel FILE` to a saved result, in a browser.

import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { guessedTickets, shopLists, tickets } from '../../examples/tables.mjs';
import { axeFindings, hasBrowser, PATIENCE, serve, showAll, unpressable, useBrowser } from '../support/page.ts';
import { CLI, parseCsv, workspace } from '../support/workspace.ts';

const ROWS = guessedTickets(300).map(({ message, guess, topic }) => ({ message, guess, label: topic }));
const PEOPLE = shopLists(40).customers.flatMap(({ id, ...row }, person) =>
  [row, ...(person % 3 === 0 ? [{ ...row, name: row.name.toUpperCase().slice(0, -1) }] : [])].map((one) => ({
    ...one,
    truth: `p${person}`,
  })),
);

describe.runIf(hasBrowser)('in a browser', () => {
  const open = useBrowser();
  async function start(files, space = workspace(files), ...device) {
    const server = await serve(space, [Object.keys(files)[0], '--no-browser']);
    return { space, server, ...(await open(server.address, ...device)) };
  }
  async function answerAll({ page, read }, answer, most = Infinity) {
    await page.waitForSelector('[data-row], .ending');
    for (let count = 0; count < most && (await page.locator('[data-row]').count()) > 0; count++) {
      await read();
      await answer(Number(await page.getAttribute('[data-row]', 'data-row')));
      await page.waitForFunction(() => document.querySelector('.notice').textContent.startsWith('Saved'));
    }
  }
  const byLabel =
    ({ page }) =>
    (index) =>
      page.locator('.choice', { hasText: ROWS[index].label }).dispatchEvent('click');

  async function expectFaultless(page) {
    for (const [width, height, colorScheme] of [
      [360, 640, 'dark'],
      [500, 600, 'light'],
      [1200, 800, 'light'],
    ]) {
      await page.setViewportSize({ width, height });
      await page.emulateMedia({ colorScheme });
      expect(await unpressable(page)).toEqual([]);
      await page.evaluate(() => scrollTo(0, 0));
      expect(await axeFindings(page)).toEqual([]);
    }
  }

  /** The command is run on the answers alone, and must write what the page wrote. */
  async function expectCommandRepeats({ page, space }, folder) {
    const outputs = readdirSync(space.path(folder)).filter((name) => !/^job\.json$|\.labels\./.test(name));
    const read = () => outputs.map((name) => space.read(`${folder}/${name}`));
    const [command, before] = [await page.innerText('.command'), read()];
    for (const name of outputs) rmSync(space.path(`${folder}/${name}`));
    const { status, stderr } = spawnSync('sh', ['-c', command.replace('fewlabel', `"${process.execPath}" "${CLI}"`)], {
      cwd: space.folder,
      encoding: 'utf8',
    });
    expect([status, outputs.length > 0], stderr).toEqual([0, true]);
    expect(read()).toEqual(before);
  }

  test.each([
    ['Label every row', 'labelled', '80', 'Certified: accuracy of at least 80%'],
    ['Get a rule for future rows', 'rule', '70', 'Certified: accuracy of at least 70%'],
    ['Check a column of labels', 'checked', '40', 'Certified: accuracy of at least 40%'],
    ['Count the classes', 'counted', '20', 'The ranges are narrow enough'],
  ])('"%s" comes to a saved result, which its command repeats', async (title, noun, target, headline) => {
    const tab = await start({ 'in.csv': ROWS });
    const { page, shows } = tab;
    await page.getByText(title).click();
    if (noun !== 'checked') await page.getByLabel('Type them').fill("billing, delivery, login, it's = $odd");
    await page.locator('.inline input').fill(target);
    await shows('answers');
    await expectFaultless(page);
    await page.getByRole('button', { name: 'Start' }).click();
    await answerAll(tab, byLabel(tab), 3);
    expect(await page.innerText('.question')).not.toMatch(/guess|label/);
    await expectFaultless(page);
    await answerAll(tab, byLabel(tab));
    await shows(headline);
    await shows(' to ');
    await page.waitForSelector('.browser td');
    await expectFaultless(page);
    await expectCommandRepeats(tab, `in-${noun}`);
  });

  test('"Find duplicates" is two clicks from its first question, and comes to certified groups', async () => {
    const tab = await start({ 'in.csv': PEOPLE });
    const { page, shows, space } = tab;
    await page.getByText('Find duplicates').click();
    await page.getByRole('button', { name: 'Start' }).click();
    await answerAll(tab, async () => {
      const { match } = await page.evaluate(() => fetch('state').then((reply) => reply.json()));
      const truthOf = ({ name }) => PEOPLE[Number(name.split(' ')[1]) - 1].truth;
      const same = match.candidates.filter((one) => truthOf(one) === truthOf(match.record));
      for (const { row } of match.isPair ? [] : same) await page.check(`input[value="${row}"]`);
      if (!match.isPair) await page.waitForSelector('.review[aria-busy=false]');
      await showAll(page);
      await page.keyboard.press(match.isPair ? String(2 - same.length) : 'Enter');
    });
    await shows('Certified: precision of at least 90%');
    const written = parseCsv(space.read('in-duplicates/table.csv'));
    expect(new Set(written.map(({ truth, cluster }) => `${truth} ${cluster}`)).size).toBe(40);
    await shows('1 to 25 of 28');
    await expectFaultless(page);
    await expectCommandRepeats(tab, 'in-duplicates');
  });

  test('naming the groups labels the table with no answer, and its rows can be filtered, sorted and saved', async () => {
    const rows = tickets(600);
    const { page, shows, space } = await start({ 'in.csv': rows });
    await page.getByText('Label every row').click();
    await page.waitForSelector('.clusters li');
    for (const group of await page.locator('.clusters li').all()) {
      const text = await group.locator('.example').first().textContent();
      await group.locator('input').fill(rows.find(({ message }) => message === text).topic);
    }
    await page.getByRole('button', { name: 'Start' }).click();
    await page.waitForSelector('.question mark');
    await page.getByText('Finish', { exact: true }).click();
    await page.getByText('Finish now').click();
    await shows('Not certified');
    const written = parseCsv(space.read('in-labelled/table.csv'));
    expect(written.filter(({ topic, prediction }) => topic === prediction).length).toBeGreaterThan(0.85 * 600);

    const logins = written.flatMap(({ prediction, probability }, at) =>
      prediction === 'login' ? { at, probability } : [],
    );
    await page.getByLabel('The class to list').selectOption({ label: `login (${logins.length})` });
    await page.getByLabel('Most doubtful first').check();
    await page.getByRole('button', { name: 'Next' }).click();
    await shows(`26 to 50 of ${logins.length}`);
    const expected = logins.sort((left, right) => left.probability - right.probability).slice(25, 50);
    expect(await page.locator('.browser td:first-child').allInnerTexts()).toEqual(
      expected.map(({ at }) => String(at + 1)),
    );
    for (const [title, text] of [
      ['The table', space.read('in-labelled/table.csv')],
      ['The rule', space.read('in-labelled/rule.json')],
      ['SQL for DuckDB', 'SELECT'],
      ['The report', '<h1>'],
    ]) {
      const [download] = await Promise.all([
        page.waitForEvent('download'),
        page.getByRole('link', { name: title }).click(),
      ]);
      expect(readFileSync(await download.path(), 'utf8')).toContain(text);
    }
  });

  test('a closed tab and a killed command lose nothing, and the next job starts from the same answers', async () => {
    const files = { 'in.csv': ROWS };
    const first = await start(files);
    await first.page.getByText('Label every row').click();
    await first.page.getByLabel('Or take them from a column').selectOption('label');
    await first.page.getByRole('button', { name: 'Start' }).click();
    await answerAll(first, byLabel(first), 7);
    const waiting = await first.row();
    await first.page.close();
    first.server.child.kill('SIGKILL');

    const second = await start(files, first.space);
    await second.shows('In progress · 7 answers');
    await expectFaultless(second.page);
    await second.page.getByRole('button', { name: 'Go on' }).click();
    await vi.waitUntil(async () => (await second.row().catch(() => {})) === waiting, PATIENCE);
    await second.page.getByText('Finish', { exact: true }).click();
    await second.page.getByText('Finish now').click();
    await second.page.getByText('Get a rule for future rows').click();
    await second.page.getByRole('button', { name: 'Start' }).click();
    await second.page.waitForSelector('[data-row]');
    await second.shows('7 answers');
    await second.page.getByText('All jobs').click();
    await second.shows('in-rule');
    second.server.child.kill('SIGINT');
    expect((await second.server.ended).status).toBe(0);
  });

  test.each([
    [
      'in.csv',
      Buffer.from('message,city\ncafé closed,Köln\nopen now,Bonn\n', 'latin1'),
      'this is not UTF-8',
      'Encoding: windows-1252',
      'café closed',
    ],
    ['in.xlsx', undefined, 'several sheets', 'Sheet: Second', 'on the second'],
  ])(
    '%s, which cannot be read as it is, is explained with the choice that mends it',
    async (name, bytes, fault, choice, cell) => {
      const sheets = ['First', 'Second'].map((sheet) => ({
        sheet,
        data: [['message'], [`on the ${sheet.toLowerCase()}`]],
      }));
      const { page, shows } = await start({ [name]: bytes ?? (await writeWorkbook(sheets).toBuffer()) });
      await shows(fault);
      await expectFaultless(page);
      await page.getByRole('button', { name: choice }).click();
      await shows(cell);
      await page.getByText('Count the classes').click();
      await page.getByRole('button', { name: 'Start' }).click();
      await page.waitForSelector('[data-row]');
    },
  );
});
