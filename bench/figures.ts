// The record of each kind of printed figure: how often its range held, and how wide it was.

import { readdirSync } from 'node:fs';

const SUITES = readdirSync(new URL('./figures', import.meta.url)).map((file) => file.replace(/\.ts$/, ''));
const [folder, suite, runs] = process.argv.slice(2);
if (folder === undefined || !SUITES.includes(suite)) {
  console.error(`Usage: npm run bench:figures -- DIR ${SUITES.join('|')} [RUNS]`);
  process.exit(2);
}
const { run } = await import(`./figures/${suite}.ts`);
await run(folder, runs === undefined ? undefined : Number(runs));
