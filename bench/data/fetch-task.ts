import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import Papa from 'papaparse';
import { randomStream, shuffle } from '../../src/base/math/random.ts';
import { InputError } from '../../src/base/messages.ts';
import { proxiedFetch } from '../../src/io/services/transport.ts';
import { pathOf, type Task } from './task.ts';

async function bytesAt(origin: string, path: string): Promise<Buffer> {
  if (!/^https?:/.test(origin)) return readFile(join(origin, path));
  const response = await proxiedFetch()(`${origin}/${path}`);
  if (!response.ok) throw new InputError(`${origin}/${path} answered with status ${response.status}.`);
  return Buffer.from(await response.arrayBuffer());
}

/**
 * Saves a task's tables with their rows shuffled, and gives their sizes. `origin` is an address, or a folder that is laid
 * out as GitHub's raw addresses are.
 */
export async function fetchTask(task: Task, origin: string, folder: string): Promise<number[]> {
  const tables = await task.tables(async (path, encoding = 'utf8') =>
    (await bytesAt(origin, `${task.source}/${path}`)).toString(encoding),
  );
  await mkdir(join(folder, task.name), { recursive: true });
  for (const [name, rows] of Object.entries(tables)) {
    const text = Papa.unparse(shuffle(rows, randomStream(task.name, name)), { newline: '\n' });
    await writeFile(pathOf(folder, task, name), `${text}\n`);
  }
  return Object.values(tables).map(({ length }) => length);
}
