// Fetches the benchmarks' public tables from their repositories on GitHub.

import { parseArgs } from 'node:util';
import { TASKS } from './data/catalogue.ts';
import { fetchTask } from './data/fetch-task.ts';
import { DATA_FOLDER } from './support/folders.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    from: { type: 'string', default: 'https://raw.githubusercontent.com' },
    data: { type: 'string', default: DATA_FOLDER },
  },
});

const unknown = positionals.find((name) => !TASKS.some((task) => task.name === name));
if (unknown !== undefined) {
  console.error(`There is no task ${unknown}. The tasks are ${TASKS.map(({ name }) => name).join(', ')}.`);
  process.exit(2);
}

for (const task of TASKS.filter(({ name }) => positionals.length === 0 || positionals.includes(name))) {
  try {
    console.log(`${task.name}: ${(await fetchTask(task, values.from, values.data)).join(', ')} rows`);
  } catch (error) {
    console.error(`${task.name} was not fetched from ${values.from}/${task.source}: ${(error as Error).message}`);
    process.exitCode = 1;
  }
}
