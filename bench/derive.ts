// Makes harder token tasks out of those in a folder: one class against the rest, a thinned class, a small pool.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import Papa from 'papaparse';
import { readTask, type Task } from './labels/tasks.ts';

const [from, to] = process.argv.slice(2);
if (to === undefined) {
  console.error('Usage: npm run bench:derive -- DIR NEW_DIR');
  process.exit(2);
}

/** Three quarters of these make a pool of 500. */
const SMALL_ROWS = 667;
/** With fewer rows of the thinned class, the test quarter would hold next to none. */
const FEWEST_THINNED = 30;

function classesBySize({ labels }: Task): string[] {
  const sizes = new Map<string, number>();
  for (const label of labels) sizes.set(label, (sizes.get(label) ?? 0) + 1);
  return [...sizes].sort((left, right) => right[1] - left[1]).map(([name]) => name);
}

/** Keeps evenly spaced rows of the class, so that each quarter of the table has its share. */
function thinned(rows: string[][], rare: string, share: number): string[][] {
  const count = rows.filter((row) => row.at(-1) === rare).length;
  const wanted = ((rows.length - count) * share) / (1 - share);
  if (wanted < FEWEST_THINNED || wanted >= count) return [];
  let seen = 0;
  return rows.filter((row) => row.at(-1) !== rare || (seen++ * (wanted / count)) % 1 < wanted / count);
}

for (const kind of ['tokens', 'scores']) mkdirSync(join(to, kind), { recursive: true });
for (const file of readdirSync(join(from, 'tokens'))) {
  const task = readTask(join(from, 'tokens', file));
  const classes = classesBySize(task);
  const rare = classes[classes.length >> 1];
  const rows = task.cells.map((cells, row) => [...cells, task.labels[row]]);
  const twoClass = classes.length === 2 ? rows : rows.map((row) => row.with(-1, row.at(-1) === rare ? rare : 'rest'));
  const variants = {
    rest: classes.length === 2 ? [] : twoClass,
    thin5: thinned(twoClass, rare, 0.05),
    thin1: thinned(twoClass, rare, 0.01),
    small: rows.slice(0, SMALL_ROWS),
  };
  for (const [variant, kept] of Object.entries(variants)) {
    const path = join(to, 'tokens', `${basename(file, '.csv')}.${variant}.csv`);
    if (kept.length > 0) writeFileSync(path, Papa.unparse([[...task.columns, 'label'], ...kept]));
  }
}
