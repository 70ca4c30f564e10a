import { describe, expect, test, vi } from 'vitest';
import { pairs, tickets } from '../../examples/tables.mjs';
import { axeFindings, hasBrowser, PATIENCE, serve, useBrowser } from '../support/page.ts';
import { parseCsv, workspace } from '../support/workspace.ts';

const TOPICS = ['billing', 'delivery', 'login'];
const ROWS = tickets(300);
const BARE = 'ask in.csv --text message --show id,message --web';
const ASK = `${BARE} --classes ${TOPICS}`;
const MANY = Array.from({ length: 77 }, (_, at) => `intent_${at}`);

describe.runIf(hasBrowser)('in a browser', () => {
  const open = useBrowser();
  async function start(command, rows = ROWS, ...device) {
    const space = workspace({ 'in.csv': rows });
    const server = await serve(space, command);
    return { space, server, ...(await open(server.address, ...device)) };
  }
  const labelsIn = (space) => space.answers().map(({ label }) => label);

  /** A page sends a change within the event that caused it, so this count shows at once that an event sent none. */
  async function countChanges(page) {
    await page.evaluate(() => {
      const real = fetch;
      window.changes = 0;
      window.fetch = (path, ...rest) => {
        if (String(path).includes('change')) window.changes++;
        return real(path, ...rest);
      };
    });
    return () => page.evaluate(() => window.changes);
  }

  test('a long row starts at its top, Space scrolls it, and it stays in view when the page scrolls', async () => {
    const rows = ROWS.slice(0, 30).map((row) => ({ ...row, message: `${row.message}\n`.repeat(80) }));
    const { space, page, press } = await start(ASK, rows, { width: 400, height: 600 });
    const scrolled = () => page.evaluate(() => document.querySelector('[data-row]').scrollTop);
    await page.keyboard.press('Space');
    await vi.waitUntil(async () => (await scrolled()) > 0, PATIENCE);
    await press('1');
    expect(await scrolled()).toBe(0);
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    expect([await page.evaluate('scrollY > 100'), (await page.locator('[data-row]').boundingBox()).y]).toEqual([
      true,
      0,
    ]);
    await press('2');
    expect(labelsIn(space)).toEqual(['billing', 'delivery']);
  });

  test('a search straight after an answer loses neither, and a typo needs a second Enter', async () => {
    const { space, page, shows, pick, read } = await start(ASK);
    await page.keyboard.type('1/');
    await shows('Saved: billing');
    await pick('logn');
    await shows('No class is called logn');
    await read();
    await page.keyboard.press('Backspace');
    await page.keyboard.press('Enter');
    await shows('Saved: login');
    expect(labelsIn(space)).toEqual(['billing', 'login']);
  });

  test('a row that another tab brought up is not answered at once', async () => {
    const { space, server, press } = await start(ASK);
    const other = await open(server.address);
    const changes = await countChanges(other.page);
    // The clock stands still, so the key comes at the very moment of the new row, however slow the machine is.
    await other.page.evaluate(() => {
      window.fixedTime = performance.now() + 2000;
    });
    await press('1');
    await other.shows('Another tab moved on');
    await other.page.keyboard.press('2');
    await other.shows('came before you could see this row');
    expect(await changes()).toBe(0);
    expect(labelsIn(space)).toEqual(['billing']);
  });

  test('keys outlast a restart, an undone class goes, and classes are renamed and merged', async () => {
    const first = await start(BARE);
    const { space } = first;
    for (const name of ['zebra', 'typo', 'aple', 'apple', 'oops']) {
      await first.page.keyboard.press('n');
      await first.pick(name);
      await first.shows(`Saved: ${name}`);
    }
    await first.press('u');
    await first.page.keyboard.press('c');
    for (const [from, to, done] of [
      ['typo', 'yak', 'Renamed'],
      ['aple', 'Apple', 'Merged'],
    ]) {
      await first.page.getByLabel(`The name of ${from}`).fill(to);
      await first.page.keyboard.press('Enter');
      await first.shows(`${done} ${from}`);
    }
    const keys = ['1 zebra', '2 yak', '4 apple'];
    expect(await first.page.locator('.choice').allInnerTexts()).toEqual(keys);
    first.server.child.kill('SIGKILL');
    const second = await open((await serve(space, BARE)).address);
    expect(await second.page.locator('.choice').allInnerTexts()).toEqual(keys);
    const applied = space.json('learn in.csv --text message').rule.classes.map(({ name }) => name);
    expect(applied.sort()).toEqual(['apple', 'yak', 'zebra']);
  });

  test('undo takes back a word, a pin and a merge before any answer, and a pin reaches the file', async () => {
    const { space, page, press, row, read, pick, shows } = await start(ASK);
    for (let turn = 0; turn < 6; turn++) await press(String(1 + TOPICS.indexOf(ROWS[await row()].topic)));
    await page.getByLabel('A word to teach').fill('https://www.pay.example/退款申请');
    await page.keyboard.press('Enter');
    await pick('bil');
    await shows('No row holds the hint "pay example"');
    await page.keyboard.press('u');
    await shows('Took back the change to "pay example"');
    await shows('Learned from 6 labels');
    await page.locator('[aria-label="Tokens of login"] .token').first().click();
    await page.getByLabel('Points for login').fill('12');
    await page.getByText('Pin', { exact: true }).click();
    await shows('Pinned');
    expect(space.read('rule.json')).toMatch(/"points": 12, "pinned": true/);
    await page.keyboard.press('c');
    await page.getByLabel('The name of delivery').fill('billing');
    await page.keyboard.press('Enter');
    await shows('Merged');
    for (const remark of ['Took back the merge of delivery into billing', 'Took back the change to']) {
      await read();
      await page.getByRole('button', { name: 'Undo' }).click();
      await shows(remark);
    }
    expect([space.read('rule.json').includes('pinned'), await page.locator('.choice').count()]).toEqual([false, 3]);
    await shows('6 answers');
  });

  test('Finish says so when no rule was saved, and a journal of another table is refused', async () => {
    const { page, shows, space, server } = await start(BARE);
    await page.getByText('Finish', { exact: true }).click();
    await shows('No rule was saved');
    await server.ended;
    space.succeed('ask in.csv --text message --answers-from topic --budget 3');
    space.write('in.csv', [{ id: 'x', message: 'something else', topic: '' }]);
    expect(space.run(ASK)).toMatchObject({ status: 2, stderr: expect.stringContaining('holds another job') });
  });

  test('a whole table is labelled by touch at the width of a phone', async () => {
    const rows = pairs(8);
    const command = 'label in.csv --score similarity --classes different,match --accuracy 0.9 --web --out out.csv';
    const { space, page, row, read, shows } = await start(
      command,
      rows,
      { width: 360, height: 640 },
      { hasTouch: true, isMobile: true },
    );
    for (let index = await row(); index !== undefined; index = await row()) {
      await read();
      await page.locator('.choice', { hasText: rows[index].verdict }).tap();
      await vi.waitUntil(async () => (await row()) !== index, PATIENCE);
    }
    await shows('Certified: accuracy of at least 90%');
    expect(parseCsv(space.read('out.csv')).map(({ prediction }) => prediction)).toEqual(
      rows.map(({ verdict }) => verdict),
    );
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  });

  test.each(['light', 'dark'])('with 77 classes, axe finds nothing in %s', async (colorScheme) => {
    const { page, pick, shows } = await start(`${BARE} --classes ${MANY}`, ROWS, undefined, { colorScheme });
    for (const name of ['intent_76', 'intent_13']) {
      await page.keyboard.press('/');
      await pick(name);
      await shows(`Saved: ${name}`);
    }
    await shows('Learned from 2 labels');
    for (const tab of await page.locator('nav button').all()) {
      await tab.press('Space');
      expect(await axeFindings(page)).toEqual([]);
    }
  });
});
