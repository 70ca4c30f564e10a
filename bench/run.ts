// Runs suites of benchmarks, and prints their tables or writes them into the docs. docs/benchmarks.md gives the methods.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { InputError } from '../src/base/messages.ts';
import { textTable } from '../src/base/text-table.ts';
import { loadRows } from './data/task.ts';
import { DATA_FOLDER, ROOT } from './support/folders.ts';
import { hasPlaceFor, withLines, withTable } from './support/pages.ts';
import { withSettings } from './support/settings.ts';
import type { Bench, Suite, Table } from './support/suite.ts';

const SUITES = readdirSync(join(ROOT, 'bench/suites')).map((file) => basename(file, '.ts'));
const PAGES = ['README.md', 'docs/benchmarks.md'].map((name) => join(ROOT, name));
const USAGE = `Usage: npm run bench -- SUITE… [--write] [--only A,B] [--runs N] [--set TEACHER.caution=0]… [--data DIR]
The suites are ${SUITES.join(', ')}. Name "all" for every one.`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    write: { type: 'boolean' },
    only: { type: 'string' },
    runs: { type: 'string' },
    set: { type: 'string', multiple: true, default: [] },
    data: { type: 'string', default: DATA_FOLDER },
  },
});

const bench: Bench = {
  rows: (task, table) => loadRows(values.data, task, table),
  chosen: (all) => all.filter(({ name }) => values.only?.split(',').some((start) => name.startsWith(start)) ?? true),
  seeds: (usual) => [...Array(Number(values.runs ?? usual)).keys()],
  shown(line) {
    console.error(line.join('  '));
    return line;
  },
};

function write(name: string, table: Table): void {
  const path = PAGES.find((page) => hasPlaceFor(readFileSync(page, 'utf8'), name));
  if (path === undefined) throw new InputError(`No page has a place for the table ${name}. Add <!--${name}--> to one.`);
  writeFileSync(path, (name === 'headlines' ? withLines : withTable)(readFileSync(path, 'utf8'), name, table));
}

try {
  const names = positionals.includes('all') ? SUITES : positionals;
  if (names.length === 0 || names.some((name) => !SUITES.includes(name))) throw new InputError(USAGE);
  if (values.write && (values.only ?? values.runs ?? values.set[0]) !== undefined)
    throw new InputError('The docs show whole suites as they are set, so --write takes no --only, --runs or --set.');
  for (const name of names) {
    const { run }: { run: Suite } = await import(`./suites/${name}.ts`);
    const tables = Object.entries(await withSettings(values.set, () => run(bench)));
    for (const [title, table] of tables) console.log(`\n${title}\n${textTable(table, [])}`);
    if (values.write) for (const [title, table] of tables) write(title, table);
  }
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
