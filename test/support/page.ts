import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { afterAll, beforeAll, expect, vi } from 'vitest';
import { BROWSER_PATH, launchBrowser, PAGE_ADDRESS } from '../../bench/browser.ts';
import { isAvailable } from './requirement.ts';

export const PATIENCE = { timeout: 30_000, interval: 10 };

export async function serve(space, command) {
  const server = space.start(command);
  return { ...server, address: await vi.waitUntil(() => PAGE_ADDRESS.exec(server.output.stderr)?.[0], PATIENCE) };
}

export const hasBrowser = isAvailable(BROWSER_PATH, 'no Chromium is on the PATH, and CHROMIUM names none');

export async function axeFindings(page) {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'));
  const { violations } = await page.evaluate('axe.run()');
  return violations.map(({ id, nodes }) => [id, nodes[0].html]);
}

/** The controls that lie off the side of the screen, or under something else once they are scrolled to. */
export const unpressable = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll('button, a[href], input, select, summary')]
      .filter((control) => control.checkVisibility())
      .filter((control) => {
        control.scrollIntoView({ block: 'nearest', inline: 'nearest' });
        const { left, top, width, height } = control.getBoundingClientRect();
        return scrollX > 0 || !control.contains(document.elementFromPoint(left + width / 2, top + height / 2));
      })
      .map((control) => control.outerHTML),
  );

/** Presses Enter until the end of a review's list has been in view. */
export async function showAll(page) {
  while ((await page.innerText('.answers')).includes('more below')) {
    await page.keyboard.press('Enter');
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  }
}

/** Holds back the reply to the next change, until the function that it gives is called. */
export async function holdChange(page) {
  let release = null;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route('**/change', (route) => released.then(() => route.continue()), { times: 1 });
  return release;
}

/** The page waits for a person to have seen a row. Moving its clock on saves the tests that wait. */
const MOVABLE_CLOCK = `{
  window.later = 0;
  const [now, stamp] = [performance.now.bind(performance), Object.getOwnPropertyDescriptor(Event.prototype, 'timeStamp').get];
  performance.now = () => window.fixedTime ?? now() + window.later;
  Object.defineProperty(Event.prototype, 'timeStamp', { get() { return window.fixedTime ?? stamp.call(this) + window.later; } });
}`;

/** Starts a browser for the tests of one `describe`, and gives the function that opens a page in it. */
export function useBrowser() {
  let browser = null;
  beforeAll(async () => {
    browser = await launchBrowser();
  }, 60_000);
  afterAll(() => browser.close());

  async function open(address, viewport = { width: 1200, height: 800 }, device = {}) {
    const page = await browser.newPage({ viewport, ...device });
    const requests = [];
    page.on('request', (sent) => requests.push(sent.url()));
    await page.addInitScript(MOVABLE_CLOCK);
    await page.goto(address);
    await page.waitForSelector('main .card, main.card');
    const row = () => page.evaluate(() => document.querySelector('[data-row]')?.dataset.row);
    /** Lets as much time pass as a person takes to read. */
    const read = () => page.evaluate('window.later += 2000');
    /** Presses a key, and waits for another row. */
    const press = async (key) => {
      const before = await row();
      await read();
      await page.keyboard.press(key);
      await vi.waitUntil(async () => (await row()) !== before, PATIENCE);
    };
    const shows = (text) => vi.waitFor(async () => expect(await page.innerText('body')).toContain(text), PATIENCE);
    const pick = async (text) => {
      await page.waitForSelector('.class-list input:focus');
      await read();
      await page.keyboard.type(text);
      await page.keyboard.press('Enter');
    };
    return { page, requests, row, read, press, shows, pick };
  }

  return open;
}
