import { existsSync } from 'node:fs';
import { InputError, option } from '../../base/messages.ts';
import { quoted } from '../../base/wording.ts';
import { headerKey } from '../../data/dataset/find-column.ts';
import { checkOutput } from '../../io/files/paths.ts';
import { readRows } from '../../io/table/read-rows.ts';
import { classKey } from '../../rule/class-spelling.ts';
import type { Host } from './host.ts';
import type { Described, JobOptions } from './schemas.ts';

const COLUMNS = ['name', 'description', 'example'];

/** A first line that is one of these may as well be a header as a class. */
const HEADER = /^(?:class|label|categor(?:y|ie)|topic|tag|name)(?:e?s)?$/i;

/** The rows of a table with the column `name`, or of a text file with one class on each line. */
async function rowsIn(path: string, onNote: (sentence: string) => void): Promise<Record<string, string>[]> {
  try {
    return await readRows(path, { columns: ['name'], onNote });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // The table reader's remedies are flags, and those apply only to the table of rows.
    const rows = await readRows(path, { header: false, delimiter: '\x1f', quotes: false }).catch(() => undefined);
    const lines = rows?.map((row) => Object.values(row).join('\t').trim()).filter(Boolean) ?? [];
    if (!existsSync(path) || /\bname\b/i.test(lines[0] ?? '')) throw error;
    const hasColumns = lines.some((line) => line.includes('\t')) || lines.every((line) => /[,;|]|: /.test(line));
    if (!/\.txt$/i.test(path) || hasColumns || HEADER.test(lines[0]))
      throw new InputError(
        `${path} has no column "name". Save it in UTF-8, as CSV under the header name,description,example (the last two are optional), or as a .txt file with nothing but a class on each line.`,
      );
    onNote(`Read each line as a class, starting with ${quoted(lines[0])}.`);
    return lines.map((name) => ({ name }));
  }
}

/** The options that a file of classes stands for. A class may have several rows, one for each example. */
export async function readClassesFile(
  job: JobOptions<'learn'> & { classesFile: string },
  host: Host,
): Promise<Described & { classes: string[] }> {
  const { classesFile: path, out, doubts } = job;
  if (job.classes !== undefined)
    throw new InputError(`Give ${option('classes')} or ${option('classesFile')}, not both.`);
  for (const [name, written] of Object.entries({ out, doubts }))
    if (written !== undefined) checkOutput(name, written, { 'file of classes': path });
  const rows = await rowsIn(path, (sentence) => host.note(`${path}: ${sentence}`));
  const headers = Object.keys(rows[0] ?? {});
  for (const other of headers.filter((header) => !COLUMNS.includes(headerKey(header))))
    host.note(`${path}: The column ${quoted(other)} is not read. Only "name", "description" and "example" are.`);
  const classes = new Map<string, { description: string; examples: string[] }>();
  const spellings = new Map<string, string>();
  const columns = COLUMNS.map((column) => headers.find((header) => headerKey(header) === column) ?? column);
  rows.forEach((row, at) => {
    const [name, description, example] = columns.map((column) => row[column]?.trim() ?? '');
    const refuse = (fault: string): InputError => new InputError(`${path}, row ${at + 1}: ${fault}`);
    if (name === '') throw refuse('The class has no name. Fill it in, also on a row that only adds an example.');
    const twin = spellings.get(classKey(name)) ?? name;
    if (twin !== name)
      throw refuse(`${quoted(name)} is another spelling of ${quoted(twin)}. Spell it the same each time.`);
    const known = classes.get(name) ?? { description, examples: [] };
    if (description !== '' && ![description, ''].includes(known.description))
      throw refuse(`${quoted(name)} has another description in an earlier row. Keep one.`);
    known.description ||= description;
    if (example !== '') known.examples.push(example);
    classes.set(name, known);
    spellings.set(classKey(name), name);
  });
  if (classes.size < 2) throw new InputError(`${path} names fewer than two classes. Add a row for each class.`);
  return {
    classes: [...classes.keys()],
    descriptions: Object.fromEntries(
      [...classes].flatMap(([name, { description }]) => (description ? [[name, description]] : [])),
    ),
    examples: Object.fromEntries(Array.from(classes, ([name, { examples }]) => [name, examples])),
  };
}
