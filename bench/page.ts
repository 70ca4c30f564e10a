// The time from a key to the next row, measured inside the page, while the live rule is being learned beside it.
import { spawn } from 'node:child_process';
import { join, resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { launchBrowser, PAGE_ADDRESS } from './browser.ts';
import { CLI, median, scratchFolder } from './command.ts';
import { readTask } from './labels/tasks.ts';

const [folder, ...flags] = process.argv.slice(2);
if (folder === undefined) {
  console.error('Usage: npm run bench:page -- DIR [FLAG…]');
  process.exit(2);
}

const KEYS = 150;
const PAUSE_MS = 150;
const CLASSES = ['ham', 'spam'];

/** Resolves to the milliseconds from the next key to the frame that shows another row. */
const WATCH = `window.nextRow = new Promise((resolve) => addEventListener('keydown', ({ timeStamp }) => {
  const rowNow = () => document.querySelector('[data-row]').dataset.row;
  const before = rowNow();
  const look = () => (rowNow() === before ? requestAnimationFrame(look) : resolve(performance.now() - timeStamp));
  look();
}, { once: true, capture: true })); undefined`;

const file = resolve(join(folder, 'tokens/sms_spam.csv'));
const { labels } = readTask(file);
const server = spawn(
  process.execPath,
  [CLI, 'ask', file, '--text', 'text', '--show', 'text', '--classes', CLASSES.join(), '--web', ...flags],
  { cwd: scratchFolder() },
);
const address = await new Promise<string>((found) => {
  server.stderr.on('data', (text) => {
    for (const match of PAGE_ADDRESS.exec(text) ?? []) found(match);
  });
});
const browser = await launchBrowser();
const page = await browser.newPage();
await page.goto(address);
const waits: number[] = [];
for (let key = 0; key < KEYS; key++) {
  const row = Number(await page.getAttribute('[data-row]', 'data-row'));
  await page.evaluate(WATCH);
  await page.keyboard.press(String(1 + CLASSES.indexOf(labels[row])));
  waits.push(await page.evaluate<number>('window.nextRow'));
  await pause(PAUSE_MS);
}
await browser.close();
server.kill('SIGKILL');
const slow = waits.toSorted((a, b) => a - b)[Math.ceil(0.95 * KEYS) - 1];
console.log(
  `From key to next row, over ${KEYS} keys: median ${median(waits).toFixed(0)} ms, 95th percentile ${slow.toFixed(0)} ms`,
);
