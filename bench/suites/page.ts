// The time from an answer to the next row: inside a browser for one person, and at the server for a team.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import Papa from 'papaparse';
import { launchBrowser } from '../browser.ts';
import { tasksNamed } from '../data/catalogue.ts';
import type { Row } from '../data/task.ts';
import { build, scratchFolder, served } from '../support/command.ts';
import { mean, median, percent, whole } from '../support/figures.ts';
import type { Suite } from '../support/suite.ts';
import { teamWaits } from '../support/team-load.ts';

const [KEYS, PAUSE_MS, QUICK_MS] = [150, 150, 200];

/** Resolves to the milliseconds from the next key to the frame that shows another row. */
const WATCH = `window.nextRow = new Promise((resolve) => addEventListener('keydown', ({ timeStamp }) => {
  const rowNow = () => document.querySelector('[data-row]').dataset.row;
  const before = rowNow();
  const look = () => (rowNow() === before ? requestAnimationFrame(look) : resolve(performance.now() - timeStamp));
  look();
}, { once: true, capture: true })); undefined`;

async function keyWaits(rows: readonly Row[]): Promise<number[]> {
  const [folder, classes] = [scratchFolder(), [...new Set(rows.map(({ label }) => label))].sort()];
  writeFileSync(join(folder, 'in.csv'), Papa.unparse(rows.map(({ text }) => ({ text }))));
  const { server, addresses } = await served(folder, `ask in.csv --text text --classes ${classes}`, 1);
  const [browser, waits] = [await launchBrowser(), [] as number[]];
  const page = await browser.newPage();
  await page.goto(addresses[0]);
  for (let key = 0; key < KEYS; key++) {
    const row = Number(await page.getAttribute('[data-row]', 'data-row'));
    await page.evaluate(WATCH);
    await page.keyboard.press(String(1 + classes.indexOf(rows[row].label)));
    waits.push(await page.evaluate<number>('window.nextRow'));
    await pause(PAUSE_MS);
  }
  await browser.close();
  server.kill('SIGKILL');
  return waits;
}

export const run: Suite = async (bench) => {
  build();
  const rows = bench.rows(tasksNamed('snips_intents')[0]);
  const [alone, { waits, savings }] = [await keyWaits(rows), await teamWaits(rows)];
  const times = {
    'One person, the next row': alone,
    'A team, the next row': waits,
    'A team, the answer saved': savings,
  };
  const lines = Object.entries(times).map(([what, all]) => [
    what,
    `${whole(median(all))} ms`,
    percent(mean(all.map((time) => Number(time <= QUICK_MS))), 0),
    `${whole(Math.max(...all))} ms`,
  ]);
  return { page: [['From an answer to', 'Median', `Within ${QUICK_MS} ms`, 'Longest'], ...lines] };
};
