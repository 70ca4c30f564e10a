import { describe, expect, test, vi } from 'vitest';
import { axeFindings, hasBrowser, PATIENCE, serve, unpressable, useBrowser } from '../support/page.ts';
import { workspace } from '../support/workspace.ts';
import { TAGS, tickets } from './tickets.ts';

const MANY = [
  ...TAGS,
  ...Array.from({ length: 45 }, (_, at) => `topic_${String.fromCharCode(97 + (at % 26), 97 + Math.floor(at / 26))}`),
];

describe.runIf(hasBrowser)('tags on the page', () => {
  const open = useBrowser();
  async function started(classes, viewport) {
    const space = workspace({ 'tickets.csv': tickets() });
    const { address } = await serve(space, `ask tickets.csv --text text --tags --classes ${classes} --web`);
    return { ...(await open(address, viewport)), labels: () => space.answers().map(({ label }) => label) };
  }

  test('keys and clicks toggle a few tags, Enter saves them, and a past row is changed by ticks', async () => {
    const { page, press, read, labels } = await started(TAGS);
    await read();
    await page.keyboard.type('3122');
    await press('Enter');
    await press('Enter');
    await page.click('.answers .choice:has-text("delivery")');
    await press('Enter');
    await page.keyboard.press('1');
    await press('s');
    expect(labels()).toEqual(['billing;login', '(no tag)', 'delivery', null]);
    await page.keyboard.press('a');
    await page.click('button.tag:text-is("billing;login"):visible');
    await page.fill('dialog input', 'login');
    await page.keyboard.press('Enter');
    await page.keyboard.press('Enter');
    await vi.waitFor(() => expect(labels().at(-1)).toBe('billing'), PATIENCE);
  });

  test('the page calls a tag a tag', async () => {
    const { page, press, read } = await started(TAGS);
    await read();
    await page.keyboard.press('1');
    await press('Enter');
    const seen = [];
    const look = async () => seen.push(await page.locator('body').ariaSnapshot());
    await page.waitForSelector('text=Each of these adds');
    for (const tab of 'rfca') {
      await page.click(`aside nav button:has(kbd:text-is("${tab}"))`);
      await look();
    }
    await page.click('button.tag:text-is("billing"):visible');
    await page.fill('dialog input', 'unheard');
    await look();
    expect(seen.join('\n')).toMatch(/New tag.*rare tag.*rename that tag.*The tags of.*new tag/s);
    expect(seen.join('\n').match(/.*class.*/gi)).toBeNull();
  });

  test('48 tags are worked by the keyboard alone, on a small screen', async () => {
    const { page, press, read, labels } = await started(MANY, { width: 360, height: 640 });
    await read();
    await page.keyboard.type('topic_sb\nlogi\ntopic_aa\nlogi\n');
    expect([await axeFindings(page), await unpressable(page)]).toEqual([[], []]);
    await press('Enter');
    const suggested = await page.innerText('.suggestions .choice:first-child bdi');
    await page.keyboard.press('Escape');
    await page.keyboard.press('1');
    await press('Enter');
    await press('Enter');
    await press('Control+Enter');
    expect(labels()).toEqual(['topic_aa;topic_sb', suggested, '(no tag)', null]);
  });
});
